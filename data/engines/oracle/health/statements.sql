-- Times are in microseconds. The commands are INSERT, SELECT, UPDATE, DELETE and MERGE. Statements
-- on the catalogs, such as these checks, are left out.
SELECT sql_text AS "query", executions AS "calls", ROUND(elapsed_time / 1000, 1) AS "total_ms",
       ROUND(elapsed_time / executions / 1000, 2) AS "mean_ms",
       ROUND(100 * elapsed_time / NULLIF(SUM(elapsed_time) OVER (), 0), 1) AS "time_percent",
       ROUND(rows_processed / executions, 1) AS "rows_per_call", sql_id AS "_object",
       CASE WHEN executions >= 5 AND elapsed_time / executions >= 100000
                 AND elapsed_time >= 0.05 * SUM(elapsed_time) OVER ()
            THEN CASE WHEN elapsed_time / executions >= 1000000 THEN 2 ELSE 1 END
       END AS "grade_slow_query"
FROM v$sqlarea
WHERE executions > 0 AND command_type IN (2, 3, 6, 7, 189)
  AND parsing_schema_name IN (SELECT username FROM sys.all_users WHERE oracle_maintained = 'N')
  AND sql_text NOT LIKE '%DB Agent health check%' AND sql_text NOT LIKE '%sys.all_%'
ORDER BY elapsed_time DESC
FETCH FIRST 200 ROWS ONLY
