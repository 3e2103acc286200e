-- The server gives the lists of columns already quoted. The gain is in units of plan cost.
SELECT TOP 50 OBJECT_SCHEMA_NAME(d.object_id) AS schema_name,
       OBJECT_NAME(d.object_id) AS table_name,
       CONCAT_WS(', ', d.equality_columns, d.inequality_columns) AS columns,
       d.included_columns AS included, s.user_seeks + s.user_scans AS calls,
       CAST(s.avg_user_impact AS decimal(4, 1)) AS saving_percent,
       CONCAT(LEFT(OBJECT_NAME(d.object_id), 100), '_', d.index_handle, '_idx') AS _new_index,
       CONCAT_WS(', ', d.equality_columns, d.inequality_columns) AS _object,
       CASE WHEN s.user_seeks + s.user_scans >= 5 AND worth.gain >= 10
            THEN CASE WHEN worth.gain >= 1000 THEN 2 ELSE 1 END
       END AS grade_suggested_index
FROM sys.dm_db_missing_index_details AS d
JOIN sys.dm_db_missing_index_groups AS g ON g.index_handle = d.index_handle
JOIN sys.dm_db_missing_index_group_stats AS s ON s.group_handle = g.index_group_handle
CROSS APPLY (SELECT (s.user_seeks + s.user_scans) * s.avg_total_user_cost * s.avg_user_impact / 100
                      AS gain) AS worth
WHERE d.database_id = DB_ID() AND OBJECT_NAME(d.object_id) IS NOT NULL
ORDER BY worth.gain DESC
