SELECT COUNT(*) || ' ' || TO_CHAR(MAX(last_ddl_time), 'YYYYMMDDHH24MISS')
FROM sys.all_objects
WHERE owner = ?
