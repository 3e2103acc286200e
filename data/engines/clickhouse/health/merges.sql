SELECT database AS schema_name, table AS table_name, num_parts AS parts,
       toUInt64(elapsed) AS elapsed_seconds, round(100 * progress, 1) AS done_percent,
       total_size_bytes_compressed AS size_bytes
FROM system.merges
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
ORDER BY elapsed DESC
