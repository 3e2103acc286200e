-- The first number of a statistic is the rows that ANALYZE found.
SELECT table_name, sum(is_index) AS indexes, max(n_rows) AS analysed_rows
FROM (SELECT tbl_name AS table_name, 1 AS is_index, NULL AS n_rows
      FROM main.sqlite_schema WHERE type = 'index'
      UNION ALL
      SELECT tbl, 0, CAST(stat AS integer) FROM main.sqlite_stat1)
WHERE table_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
GROUP BY table_name
HAVING indexes > 0
ORDER BY 3 DESC, 1
