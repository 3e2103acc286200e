-- The columns of one table that a B-tree can hold, and that are not known to have few values.
SELECT a.attname
FROM pg_attribute AS a
JOIN pg_class AS c ON c.oid = a.attrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
JOIN pg_type AS t ON t.oid = a.atttypid
WHERE n.nspname = $1 AND c.relname = $2 AND a.attnum > 0 AND NOT a.attisdropped
  AND (t.typcategory IN ('N', 'S', 'D', 'T', 'I', 'E') OR t.typname = 'uuid')
  AND NOT EXISTS (SELECT FROM pg_stats AS s
                  WHERE s.schemaname = $1 AND s.tablename = $2 AND s.attname = a.attname
                    AND (s.n_distinct BETWEEN 1 AND 19 OR s.avg_width > 200))
