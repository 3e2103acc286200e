SELECT 'uptime_seconds',
       EXTRACT(epoch FROM pg_catalog.now() - pg_catalog.pg_postmaster_start_time())::bigint::text
UNION ALL
SELECT 'connections', pg_catalog.sum(numbackends)::text FROM pg_catalog.pg_stat_database
UNION ALL
SELECT 'is_replica', pg_catalog.pg_is_in_recovery()::text
UNION ALL
SELECT name, pg_catalog.current_setting(name)
FROM pg_catalog.pg_settings
WHERE name IN ('max_connections', 'shared_buffers', 'work_mem', 'maintenance_work_mem',
               'effective_cache_size', 'wal_level', 'autovacuum', 'server_encoding', 'TimeZone')
