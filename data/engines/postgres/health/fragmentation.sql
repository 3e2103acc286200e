-- Reads the largest tables and B-trees that nothing has locked. What the fill factor keeps free on
-- purpose does not count.
WITH locked AS (SELECT relation FROM pg_locks
                WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL),
object AS MATERIALIZED (
  SELECT c.oid::regclass AS id, n.nspname, t.relname AS table_name,
         CASE WHEN c.relkind = 'i' THEN c.relname END AS index_name,
         coalesce((SELECT option_value::int FROM pg_options_to_table(c.reloptions)
                   WHERE option_name = 'fillfactor'),
                  CASE WHEN c.relkind = 'i' THEN 90 ELSE 100 END) AS fill
  FROM pg_class AS c
  LEFT JOIN pg_index AS i ON i.indexrelid = c.oid
  JOIN pg_class AS t ON t.oid = coalesce(i.indrelid, c.oid)
  JOIN pg_namespace AS n ON n.oid = t.relnamespace
  JOIN pg_am AS m ON m.oid = c.relam
  WHERE c.relkind IN ('r', 'm', 'i') AND m.amname IN ('heap', 'btree') AND c.relpages >= 16
    AND c.relpersistence = 'p' AND i.indisvalid IS NOT FALSE
    AND c.oid NOT IN (TABLE locked) AND t.oid NOT IN (TABLE locked)
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  ORDER BY c.relpages DESC
  LIMIT 50
), measured AS MATERIALIZED (
  SELECT o.*, s.table_len AS size, s.approx_tuple_percent AS used, NULL::float8 AS scattered
  FROM (SELECT * FROM object WHERE index_name IS NULL OFFSET 0) AS o,
       {_pgstattuple_schema}.pgstattuple_approx(o.id) AS s
  UNION ALL
  SELECT o.*, s.index_size,
         coalesce(nullif(s.avg_leaf_density, 'NaN'), 0) * s.leaf_pages
           / greatest(s.leaf_pages + s.empty_pages + s.deleted_pages, 1),
         nullif(s.leaf_fragmentation, 'NaN')
  FROM (SELECT * FROM object WHERE index_name IS NOT NULL OFFSET 0) AS o,
       {_pgstattuple_schema}.pgstatindex(o.id) AS s
)
SELECT nspname AS schema_name, table_name, index_name, size AS size_bytes,
       (size * free)::bigint AS free_bytes, round(100 * free) AS free_percent,
       scattered AS fragmented_percent,
       CASE WHEN index_name IS NULL AND size >= 1048576 AND free >= 0.5
            THEN CASE WHEN size * free >= 100e6 THEN 2 ELSE 1 END END AS grade_table_bloat,
       CASE WHEN index_name IS NOT NULL AND size >= 1048576 AND free >= 0.6
            THEN CASE WHEN size * free >= 100e6 THEN 2 ELSE 1 END END AS grade_index_bloat
FROM measured, LATERAL (SELECT greatest(1 - used / fill, 0)) AS share (free)
ORDER BY free_bytes DESC
