-- Statements on the catalogs, such as these checks and a client's browsing, are left out.
WITH statement AS (
  SELECT queryid, min(query) AS query, sum(calls) AS calls, sum(total_exec_time) AS total,
         sum(rows) AS n_rows, sum(temp_blks_written) AS temporary
  FROM {_statements_schema}.pg_stat_statements
  WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND queryid IS NOT NULL AND calls > 0
    AND query ~* '^(\s|\(|--[^\n]*\n|/\*([^*]|\*+[^*/])*\*+/)*'
                 '(select|with|insert|update|delete|merge|call)\M'
    AND query !~ 'pg_catalog\.|information_schema\.|DB Agent health check'
  GROUP BY queryid
)
SELECT query, calls, round(total::numeric, 1) AS total_ms,
       round((total / calls)::numeric, 2) AS mean_ms,
       round((100 * total / nullif(sum(total) OVER (), 0))::numeric, 1) AS time_percent,
       round(n_rows / calls, 1) AS rows_per_call,
       temporary * current_setting('block_size')::int AS temporary_bytes,
       queryid AS _object,
       CASE WHEN calls >= 5 AND total / calls >= 100 AND total >= 0.05 * sum(total) OVER ()
            THEN CASE WHEN total / calls >= 1000 THEN 2 ELSE 1 END
       END AS grade_slow_query
FROM statement
ORDER BY total DESC
LIMIT 200
