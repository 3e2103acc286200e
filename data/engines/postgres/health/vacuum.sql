SELECT s.schemaname AS schema_name, s.relname AS table_name, size.n_rows AS table_rows,
       s.n_dead_tup AS dead_rows,
       round(100.0 * s.n_dead_tup / (size.n_rows + s.n_dead_tup), 1) AS dead_percent,
       extract(epoch FROM now() - greatest(s.last_vacuum, s.last_autovacuum))::bigint
         AS since_vacuum_seconds,
       CASE WHEN NOT own.is_automatic THEN 1 END AS _is_manual,
       CASE WHEN s.n_dead_tup >= 1000 AND s.n_dead_tup >= 0.25 * size.n_rows
            THEN CASE WHEN s.n_dead_tup >= 100000 OR NOT own.is_automatic THEN 2 ELSE 1 END
       END AS grade_dead_rows
FROM pg_stat_user_tables AS s
JOIN pg_class AS c ON c.oid = s.relid
-- After a reset the count of live rows starts from zero, and only the planner's is whole.
CROSS JOIN LATERAL (SELECT greatest(s.n_live_tup, c.reltuples::bigint - s.n_dead_tup))
  AS size (n_rows)
CROSS JOIN LATERAL (SELECT coalesce(bool_and(option_value::boolean), true)
                    FROM pg_options_to_table(c.reloptions)
                    WHERE option_name = 'autovacuum_enabled') AS own (is_automatic)
WHERE s.n_dead_tup > 0 AND c.relpersistence <> 't'
ORDER BY s.n_dead_tup DESC
