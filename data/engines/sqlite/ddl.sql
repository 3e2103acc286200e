SELECT sql
FROM main.sqlite_schema
WHERE tbl_name = ?2 COLLATE NOCASE
ORDER BY CASE type WHEN 'index' THEN 1 WHEN 'trigger' THEN 2 ELSE 0 END, name
