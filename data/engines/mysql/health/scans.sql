SELECT t.table_schema AS schema_name, t.table_name AS table_name, t.table_rows AS table_rows,
       s.scanned AS rows_scanned, s.indexed AS rows_by_index,
       CONCAT(t.table_schema, '.', t.table_name) AS _table_id,
       s.scanned >= 10 * t.table_rows AS _is_scanned,
       s.scanned >= 100 * t.table_rows AND s.scanned > s.indexed AS _is_mostly_scanned
FROM information_schema.tables AS t
JOIN (SELECT CAST(object_name AS BINARY) AS name,
             SUM(IF(index_name IS NULL, count_fetch, 0)) AS scanned,
             SUM(IF(index_name IS NULL, 0, count_fetch)) AS indexed
      FROM performance_schema.table_io_waits_summary_by_index_usage
      WHERE object_schema = ?
      GROUP BY 1) AS s ON s.name = CAST(t.table_name AS BINARY)
WHERE t.table_schema = ? AND t.table_rows >= 10000 AND s.scanned > 0
ORDER BY s.scanned DESC
