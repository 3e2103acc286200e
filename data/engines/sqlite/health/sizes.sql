-- Grouping pairs a tree with its table, because a join would search the schema once for each.
SELECT max(tbl_name) AS table_name, iif(max(type) = 'index', name, NULL) AS index_name,
       sum(pgsize) AS size_bytes, sum(unused) AS free_bytes,
       CAST(round(100.0 * sum(unused) / sum(pgsize)) AS integer) AS free_percent,
       CASE WHEN max(type) = 'table' AND sum(pgsize) >= 1048576
                 AND sum(unused) >= 0.55 * sum(pgsize)
            THEN 1 END AS grade_table_bloat
FROM (SELECT name, NULL AS tbl_name, NULL AS type, pgsize, unused FROM dbstat('main', 1)
      UNION ALL
      SELECT name, tbl_name, type, NULL, NULL FROM main.sqlite_schema WHERE rootpage > 0)
GROUP BY name
HAVING table_name IS NOT NULL
ORDER BY size_bytes DESC, 1, 2
