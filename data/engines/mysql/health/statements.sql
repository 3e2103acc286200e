-- Statements on the catalogs, such as these checks and a client's browsing, are left out. Timers
-- count picoseconds.
SELECT digest_text AS query, count_star AS calls,
       ROUND(sum_timer_wait / 1000000000, 1) AS total_ms,
       ROUND(avg_timer_wait / 1000000000, 2) AS mean_ms,
       ROUND(sum_timer_wait / NULLIF(SUM(sum_timer_wait) OVER (), 0) * 100, 1) AS time_percent,
       ROUND((sum_rows_sent + sum_rows_affected) / count_star, 1) AS rows_per_call,
       ROUND(sum_rows_examined / count_star) AS rows_examined_per_call,
       sum_no_index_used AS full_scans, sum_created_tmp_disk_tables AS temporary_tables_on_disk,
       schema_name AS _session_schema, digest AS _object,
       IF(count_star >= 5 AND avg_timer_wait >= 100e9
          AND sum_timer_wait >= 0.05 * SUM(sum_timer_wait) OVER (),
          IF(avg_timer_wait >= 1000e9, 2, 1), NULL) AS grade_slow_query
FROM performance_schema.events_statements_summary_by_digest
WHERE (DATABASE() IS NULL OR schema_name = DATABASE()) AND count_star > 0
  AND digest_text REGEXP '^[( ]*(SELECT|WITH|INSERT|REPLACE|UPDATE|DELETE|CALL) '
  AND digest_text NOT REGEXP 'information_schema|performance_schema|@@|^SELECT (SCHEMA|.CONCAT.) '
ORDER BY sum_timer_wait DESC
LIMIT 200
