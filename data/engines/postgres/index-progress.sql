-- Two rows for a table on which an index is being built: the phase, and how far that has come.
SELECT pg_catalog.unnest(ARRAY[
         p.phase,
         coalesce(p.tuples_done::float8 / nullif(p.tuples_total, 0),
                  p.blocks_done::float8 / nullif(p.blocks_total, 0), 0)::text])
FROM pg_catalog.pg_stat_progress_create_index AS p
JOIN pg_catalog.pg_class AS c ON c.oid = p.relid
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE p.datname = pg_catalog.current_database() AND n.nspname = $1 AND c.relname = $2
