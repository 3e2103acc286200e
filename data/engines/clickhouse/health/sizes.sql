SELECT database AS schema_name, table AS table_name, sum(rows) AS row_count,
       sum(bytes_on_disk) AS size_bytes, sum(data_uncompressed_bytes) AS uncompressed_bytes
FROM system.parts
WHERE active AND (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
GROUP BY database, table
ORDER BY size_bytes DESC
