-- The server updates a statistic when a query next needs it, so many changes matter only where that
-- has been turned off.
SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, MAX(p.rows) AS table_rows,
       MAX(p.modification_counter) AS changed_rows,
       DATEDIFF(second, MIN(p.last_updated), SYSDATETIME()) AS since_analysis_seconds,
       MAX(CASE WHEN p.modification_counter >= 10000 AND p.modification_counter >= 0.25 * p.rows
                     AND (s.no_recompute = 1 OR d.is_auto_update_stats_on = 0)
                THEN 1 END) AS grade_stale_statistics
FROM sys.tables AS t
JOIN sys.stats AS s ON s.object_id = t.object_id
JOIN sys.databases AS d ON d.name = DB_NAME()
CROSS APPLY sys.dm_db_stats_properties(s.object_id, s.stats_id) AS p
WHERE t.is_ms_shipped = 0 AND p.rows > 0
GROUP BY t.schema_id, t.name
ORDER BY changed_rows DESC
