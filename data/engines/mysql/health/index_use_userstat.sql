-- An index has a counter once it is read. A table that has none was not touched, and is left out.
SELECT i.table_schema AS schema_name, i.table_name, i.index_name, COALESCE(u.uses, 0) AS uses,
       t.table_rows, CONCAT(i.table_schema, '.', i.table_name) AS _table_id
FROM information_schema.statistics AS i
JOIN (SELECT DISTINCT CAST(table_name AS BINARY) AS name, table_rows
      FROM information_schema.tables WHERE table_schema = ?) AS t
  ON t.name = CAST(i.table_name AS BINARY)
JOIN (SELECT DISTINCT CAST(table_name AS BINARY) AS name
      FROM information_schema.table_statistics WHERE table_schema = ?) AS touched
  ON touched.name = t.name
LEFT JOIN (SELECT DISTINCT CAST(table_name AS BINARY) AS name, index_name, rows_read AS uses
           FROM information_schema.index_statistics WHERE table_schema = ?) AS u
  ON u.name = t.name AND u.index_name = i.index_name
WHERE i.table_schema = ? AND i.seq_in_index = 1
ORDER BY uses, t.table_rows DESC
