-- Compares InnoDB's running count of rows with the one that it stored at the last analysis, which
-- it normally repeats by itself within seconds of a large change.
SELECT t.table_schema AS schema_name, t.table_name AS table_name, t.table_rows AS table_rows,
       s.n_rows AS analysed_rows,
       TIMESTAMPDIFF(SECOND, s.last_update, NOW()) AS since_analysis_seconds,
       IF(ABS(CAST(t.table_rows AS SIGNED) - CAST(s.n_rows AS SIGNED))
            >= GREATEST(10000, 0.25 * s.n_rows)
          AND (s.last_update < NOW() - INTERVAL 1 HOUR OR NOT @@innodb_stats_auto_recalc
               OR t.create_options LIKE '%stats_auto_recalc=0%'), 1, NULL)
         AS grade_stale_statistics
FROM information_schema.tables AS t
JOIN mysql.innodb_table_stats AS s ON s.database_name = ? AND s.table_name = t.table_name
WHERE t.table_schema = ? AND t.table_rows > 0
ORDER BY t.table_rows DESC
