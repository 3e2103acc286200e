-- Within an hour of the last analysis, a table is left to autovacuum if that may visit it.
SELECT s.schemaname AS schema_name, s.relname AS table_name, size.n_rows AS table_rows,
       s.n_mod_since_analyze AS changed_rows,
       extract(epoch FROM now() - analysed.at)::bigint AS since_analysis_seconds,
       CASE WHEN analysed.at IS NULL AND size.n_rows >= 10000
                 AND has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid)
            THEN (SELECT 2 WHERE NOT EXISTS (
                    SELECT FROM pg_stats AS known
                    WHERE known.schemaname = s.schemaname AND known.tablename = s.relname))
       END AS grade_no_statistics,
       CASE WHEN analysed.at IS NOT NULL AND s.n_mod_since_analyze >= 10000
                 AND s.n_mod_since_analyze >= 0.25 * size.n_rows
                 AND (analysed.at < now() - interval '1 hour'
                      OR current_setting('autovacuum') = 'off'
                      OR EXISTS (SELECT FROM pg_options_to_table(c.reloptions)
                                 WHERE CASE WHEN option_name = 'autovacuum_enabled'
                                            THEN NOT option_value::boolean END))
            THEN 1 END AS grade_stale_statistics
FROM pg_stat_user_tables AS s
JOIN pg_class AS c ON c.oid = s.relid
CROSS JOIN LATERAL (SELECT greatest(s.n_live_tup, c.reltuples::bigint)) AS size (n_rows)
CROSS JOIN LATERAL (SELECT greatest(s.last_analyze, s.last_autoanalyze)) AS analysed (at)
WHERE c.relkind <> 'p' AND c.relpersistence <> 't' AND size.n_rows > 0
ORDER BY s.n_mod_since_analyze DESC, size.n_rows DESC
