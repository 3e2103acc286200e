-- For a file that was never analysed. Statistics matter only where there is an index to choose.
SELECT tbl_name AS table_name, count(*) AS indexes, NULL AS analysed_rows
FROM main.sqlite_schema
WHERE type = 'index' AND tbl_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
GROUP BY tbl_name
ORDER BY 1
