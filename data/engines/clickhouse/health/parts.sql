-- Old servers slow inserts down from 150 parts and refuse them from 300; newer ones bear more.
SELECT database AS schema_name, table AS table_name, count() AS partitions, max(n) AS parts,
       multiIf(parts >= if({=_is_modern}, 1000, 250), 3, parts >= 150, 2, NULL) AS grade_many_parts
FROM (SELECT database, table, count() AS n
      FROM system.parts
      WHERE active AND (database = currentDatabase()
             OR (currentDatabase() = 'default'
                 AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
      GROUP BY database, table, partition_id)
GROUP BY database, table
ORDER BY parts DESC
