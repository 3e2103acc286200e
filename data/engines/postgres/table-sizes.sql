-- The catalog's sizes are the planner's, which has none for a table that was never analysed.
-- Measuring waits for a table's lock, so one that a migration holds keeps the catalog's.
SELECT n.nspname, c.relname, pg_catalog.pg_total_relation_size(c.oid)
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND c.oid NOT IN (SELECT relation FROM pg_catalog.pg_locks
                    WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL)
