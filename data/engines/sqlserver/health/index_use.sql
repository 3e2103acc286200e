-- A table that nothing has touched since the server started has no counters to judge by.
SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, i.name AS index_name,
       COALESCE(u.user_seeks + u.user_scans + u.user_lookups, 0) AS uses,
       COALESCE(u.user_updates, 0) AS writes,
       (SELECT SUM(p.rows) FROM sys.partitions AS p
        WHERE p.object_id = t.object_id AND p.index_id IN (0, 1)) AS table_rows,
       t.object_id AS _table_id
FROM sys.tables AS t
JOIN sys.indexes AS i ON i.object_id = t.object_id
LEFT JOIN sys.dm_db_index_usage_stats AS u
  ON u.database_id = DB_ID() AND u.object_id = i.object_id AND u.index_id = i.index_id
WHERE t.is_ms_shipped = 0 AND i.type > 0 AND i.is_hypothetical = 0
  AND t.object_id IN (SELECT object_id FROM sys.dm_db_index_usage_stats WHERE database_id = DB_ID())
ORDER BY uses, table_rows DESC
