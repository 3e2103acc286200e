-- A table that nothing has touched since the server started has no counters to judge by.
SELECT t.table_schema AS schema_name, t.table_name AS table_name, u.index_name AS index_name,
       u.uses, t.table_rows AS table_rows, CONCAT(t.table_schema, '.', t.table_name) AS _table_id
FROM information_schema.tables AS t
JOIN (SELECT CAST(object_name AS BINARY) AS name, index_name, count_star AS uses,
             SUM(count_star) OVER (PARTITION BY CAST(object_name AS BINARY)) AS table_uses
      FROM performance_schema.table_io_waits_summary_by_index_usage
      WHERE object_schema = ?) AS u ON u.name = CAST(t.table_name AS BINARY)
WHERE t.table_schema = ? AND u.index_name IS NOT NULL AND u.table_uses > 0
ORDER BY u.uses, t.table_rows DESC
