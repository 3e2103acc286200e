-- The date of a table also moves when one of its indexes is made or changed.
SELECT CONCAT(COUNT(*), ' ', CHECKSUM_AGG(CHECKSUM(object_id, schema_id, name, modify_date)))
FROM sys.objects
WHERE is_ms_shipped = 0
