-- A partitioned table's key is judged in each partition, and reported under the table's own name.
-- A key to a partitioned table is repeated for each partition; those copies are left out.
SELECT n.nspname AS schema_name, owner.relname AS table_name, keys.shown AS columns,
       target_schema.nspname AS _target_schema, target.relname AS target_table,
       NULL::text AS index_name, c.oid AS _table_id, keys.names AS _columns,
       sum(greatest(c.reltuples::bigint, pg_stat_get_live_tuples(c.oid)))
         FILTER (WHERE c.relkind <> 'p') OVER (PARTITION BY owner.oid, k.conname) AS table_rows,
       CASE WHEN owner.relkind = 'p' THEN 1 END AS _is_partitioned,
       (c.relkind = 'p')::int AS _is_unlisted
FROM pg_constraint AS k
JOIN pg_class AS c ON c.oid = k.conrelid
JOIN pg_class AS owner
  ON owner.oid = CASE WHEN k.conparentid <> 0 THEN coalesce(pg_partition_root(c.oid), c.oid)
                      ELSE c.oid END
JOIN pg_namespace AS n ON n.oid = owner.relnamespace
JOIN pg_class AS target ON target.oid = k.confrelid
JOIN pg_namespace AS target_schema ON target_schema.oid = target.relnamespace
CROSS JOIN LATERAL (
  SELECT string_agg(quote_ident(a.attname), ', ' ORDER BY pair.position) AS shown,
         string_agg(a.attname, chr(31) ORDER BY pair.position) AS names
  FROM unnest(k.conkey) WITH ORDINALITY AS pair (number, position)
  JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum = pair.number) AS keys
WHERE k.contype = 'f' AND n.nspname !~ '^pg_'
  AND NOT EXISTS (SELECT FROM pg_constraint AS parent
                  WHERE parent.oid = k.conparentid AND parent.confrelid <> k.confrelid)
ORDER BY table_rows DESC NULLS LAST, 1, 2, 3
