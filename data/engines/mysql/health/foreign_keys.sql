-- The server also needs an index on the columns that a key leads to, and on an AUTO_INCREMENT
-- column. Those are not listed, but keep their index from being called unused.
SELECT table_schema AS schema_name, table_name AS table_name,
       GROUP_CONCAT(column_name ORDER BY ordinal_position SEPARATOR ', ') AS columns,
       MAX(referenced_table_schema) AS _target_schema, MAX(referenced_table_name) AS target_table,
       CAST(NULL AS CHAR) AS index_name, CONCAT(table_schema, '.', table_name) AS _table_id,
       GROUP_CONCAT(column_name ORDER BY ordinal_position SEPARATOR 0x1F) AS _columns,
       0 AS _is_unlisted
FROM information_schema.key_column_usage
WHERE table_schema = ? AND referenced_table_name IS NOT NULL
GROUP BY table_schema, table_name, constraint_name
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, NULL,
       MAX(CONCAT(referenced_table_schema, '.', referenced_table_name)),
       GROUP_CONCAT(referenced_column_name ORDER BY ordinal_position SEPARATOR 0x1F), 1
FROM information_schema.key_column_usage
WHERE table_schema = ? AND referenced_table_name IS NOT NULL
GROUP BY table_name, constraint_name
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, NULL, CONCAT(table_schema, '.', table_name), column_name, 1
FROM information_schema.columns
WHERE table_schema = ? AND extra LIKE '%auto_increment%'
