SELECT database AS schema_name, table AS table_name, absolute_delay AS lag_seconds,
       queue_size AS queued,
       if(is_readonly OR is_session_expired, 3, NULL) AS grade_read_only_replica,
       if(absolute_delay >= 300 AND NOT is_readonly, 2, NULL) AS grade_stale_replica
FROM system.replicas
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
ORDER BY lag_seconds DESC
