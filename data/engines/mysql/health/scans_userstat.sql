SELECT t.table_schema AS schema_name, t.table_name AS table_name, t.table_rows AS table_rows,
       s.scanned AS rows_scanned, s.indexed AS rows_by_index,
       CONCAT(t.table_schema, '.', t.table_name) AS _table_id,
       s.scanned >= 10 * t.table_rows AS _is_scanned,
       s.scanned >= 100 * t.table_rows AND s.scanned > s.indexed AS _is_mostly_scanned
FROM information_schema.tables AS t
JOIN (SELECT CAST(table_name AS BINARY) AS name, SUM(n_all) - SUM(n_indexed) AS scanned,
             SUM(n_indexed) AS indexed
      FROM (SELECT table_name, rows_read AS n_all, 0 AS n_indexed
            FROM information_schema.table_statistics WHERE table_schema = ?
            UNION ALL
            SELECT table_name, 0, rows_read
            FROM information_schema.index_statistics WHERE table_schema = ?) AS counted
      GROUP BY 1) AS s ON s.name = CAST(t.table_name AS BINARY)
WHERE t.table_schema = ? AND t.table_rows >= 10000 AND s.scanned > 0
ORDER BY s.scanned DESC
