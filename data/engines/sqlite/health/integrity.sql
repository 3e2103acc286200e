-- A complaint about an index ends in its name.
WITH complaint AS MATERIALIZED (
  SELECT integrity_check AS message FROM pragma_integrity_check WHERE integrity_check <> 'ok'
)
SELECT i.tbl_name AS table_name, i.name AS index_name, message,
       iif(i.name IS NULL, NULL, 3) AS grade_damaged_index,
       iif(i.name IS NULL, 3, NULL) AS grade_damaged_file
FROM complaint
LEFT JOIN main.sqlite_schema AS i
  ON i.type = 'index' AND substr(message, -length(' index ' || i.name)) = ' index ' || i.name
