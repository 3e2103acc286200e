SELECT database, name, total_rows, total_bytes, comment
FROM system.tables
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
