-- Times are in microseconds, and offsets in bytes of UTF-16. Statements that differ only in their
-- values share a hash. Those on the catalogs, such as these checks, are left out.
WITH cached AS (
  SELECT s.query_hash, s.execution_count, s.total_elapsed_time, s.total_logical_reads, s.total_rows,
         SUBSTRING(t.text, s.statement_start_offset / 2 + 1,
                   (CASE WHEN s.statement_end_offset = -1 THEN DATALENGTH(t.text)
                         ELSE s.statement_end_offset END - s.statement_start_offset) / 2 + 1)
           AS query
  FROM sys.dm_exec_query_stats AS s
  CROSS APPLY sys.dm_exec_sql_text(s.sql_handle) AS t
  CROSS APPLY sys.dm_exec_plan_attributes(s.plan_handle) AS a
  WHERE a.attribute = 'dbid' AND a.value = DB_ID() AND t.text NOT LIKE '%[^a-z]sys.%'
), summed AS (
  SELECT query_hash, MIN(query) AS query, SUM(execution_count) AS calls,
         SUM(total_elapsed_time) / 1000.0 AS total, SUM(total_logical_reads) AS pages,
         SUM(total_rows) AS n_rows
  FROM cached
  GROUP BY query_hash
  HAVING SUM(execution_count) > 0
)
SELECT TOP 200 query, calls, pages * 8192 AS read_bytes, CAST(total AS decimal(19, 1)) AS total_ms,
       CAST(total / calls AS decimal(19, 2)) AS mean_ms,
       CAST(100 * total / NULLIF(SUM(total) OVER (), 0) AS decimal(4, 1)) AS time_percent,
       n_rows / calls AS rows_per_call, CONVERT(varchar(18), query_hash, 1) AS _object,
       CASE WHEN calls >= 5 AND total / calls >= 100 AND total >= 0.05 * SUM(total) OVER ()
            THEN CASE WHEN total / calls >= 1000 THEN 2 ELSE 1 END
       END AS grade_slow_query
FROM summed
ORDER BY pages DESC
