-- This one runs before setup.sql, to learn the default schema.
WITH extension AS (SELECT e.extname, n.nspname
                   FROM pg_catalog.pg_extension AS e
                   JOIN pg_catalog.pg_namespace AS n ON n.oid = e.extnamespace)
SELECT pg_catalog.concat('PostgreSQL ', pg_catalog.split_part(
         pg_catalog.current_setting('server_version'), ' ', 1)) AS version,
       CASE WHEN pg_catalog.pg_is_in_recovery() THEN 'replica' ELSE 'primary' END AS role,
       extract(epoch FROM pg_catalog.now() - pg_catalog.pg_postmaster_start_time())::bigint
         AS uptime_seconds,
       pg_catalog.current_setting('autovacuum') AS autovacuum,
       extract(epoch FROM pg_catalog.now() - d.stats_reset)::bigint AS _reset_seconds,
       coalesce(pg_catalog.current_schema(), 'public') AS _default_schema,
       (pg_catalog.current_setting('track_counts')::boolean
        AND NOT pg_catalog.pg_is_in_recovery())::int AS _counts,
       (NOT pg_catalog.pg_has_role('pg_read_all_stats', 'USAGE'))::int AS _lacks_monitoring,
       EXISTS (SELECT FROM pg_catalog.pg_class AS c
               JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
               WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
                 AND c.relkind IN ('r', 'm')
                 AND NOT pg_catalog.has_table_privilege(c.oid, 'SELECT'))::int AS _lacks_tables,
       EXISTS (SELECT FROM pg_catalog.pg_sequence AS s
               WHERE NOT pg_catalog.has_sequence_privilege(s.seqrelid, 'SELECT, USAGE'))::int
         AS _lacks_sequences,
       (SELECT nspname FROM extension WHERE extname = 'pg_stat_statements') AS _statements_schema,
       (SELECT nspname FROM extension WHERE extname = 'pgstattuple') AS _pgstattuple_schema,
       CASE WHEN pg_catalog.current_setting('autovacuum') = 'off'
                 AND NOT pg_catalog.pg_is_in_recovery() THEN 2 END AS grade_autovacuum_off
FROM pg_catalog.pg_stat_database AS d
WHERE d.datname = pg_catalog.current_database()
