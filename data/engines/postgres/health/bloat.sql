-- Compares the pages that a table or B-tree has with those that its rows would need, from the
-- planner's figures. A row costs 28 bytes besides its values and an index entry 12; 4 more allow
-- for alignment. Without the width of every column there is no estimate.
WITH object AS MATERIALIZED (
  SELECT n.nspname, t.relname AS table_name, t.oid AS table_id, i.indkey,
         CASE WHEN c.relkind = 'i' THEN c.relname END AS index_name, c.relpages, c.reltuples,
         CASE WHEN c.relkind = 'i' THEN 16 ELSE 32 END AS overhead,
         coalesce((SELECT option_value::int FROM pg_options_to_table(c.reloptions)
                   WHERE option_name = 'fillfactor'),
                  CASE WHEN c.relkind = 'i' THEN 90 ELSE 100 END) / 100.0 AS fill
  FROM pg_class AS c
  LEFT JOIN pg_index AS i ON i.indexrelid = c.oid
  JOIN pg_class AS t ON t.oid = coalesce(i.indrelid, c.oid)
  JOIN pg_namespace AS n ON n.oid = t.relnamespace
  JOIN pg_am AS m ON m.oid = c.relam
  WHERE c.relkind IN ('r', 'm', 'i') AND m.amname IN ('heap', 'btree') AND c.relpages >= 128
    AND c.reltuples >= 0 AND i.indexprs IS NULL AND i.indisvalid IS NOT FALSE
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
), width AS (
  SELECT o.nspname, o.table_name, o.index_name, o.relpages, o.reltuples, o.fill,
         o.overhead + sum(s.avg_width * (1 - s.null_frac)) AS bytes
  FROM object AS o
  JOIN pg_attribute AS a ON a.attrelid = o.table_id AND a.attnum > 0 AND NOT a.attisdropped
    AND (o.indkey IS NULL OR a.attnum = ANY (o.indkey))
  LEFT JOIN LATERAL (SELECT avg_width, null_frac FROM pg_stats
                     WHERE schemaname = o.nspname AND tablename = o.table_name
                       AND attname = a.attname AND NOT inherited
                     LIMIT 1) AS s ON true
  GROUP BY o.nspname, o.table_name, o.index_name, o.relpages, o.reltuples, o.fill, o.overhead
  HAVING count(*) = count(s.avg_width)
), estimate AS (
  SELECT nspname, table_name, index_name, relpages * block AS size,
         greatest(relpages - ceil(reltuples / greatest(floor((block - 40) * fill / bytes), 1)),
                  0)::bigint * block AS free
  FROM width, (SELECT current_setting('block_size')::bigint) AS setting (block)
)
SELECT nspname AS schema_name, table_name, index_name, size AS size_bytes, free AS free_bytes,
       round(100.0 * free / size) AS free_percent, 1 AS _is_estimate,
       CASE WHEN index_name IS NULL AND free >= 0.5 * size
            THEN CASE WHEN free >= 100e6 THEN 2 ELSE 1 END END AS grade_table_bloat,
       CASE WHEN index_name IS NOT NULL AND free >= 0.6 * size
            THEN CASE WHEN free >= 100e6 THEN 2 ELSE 1 END END AS grade_index_bloat
FROM estimate
ORDER BY free DESC, size DESC
