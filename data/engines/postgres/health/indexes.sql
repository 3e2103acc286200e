-- A size or a definition waits for its table's lock, so one that a migration holds goes without.
WITH locked AS (SELECT relation FROM pg_locks
                WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL),
building AS (SELECT l.relation FROM pg_locks AS l JOIN pg_stat_progress_create_index USING (pid)
             WHERE l.mode = 'ShareUpdateExclusiveLock'),
listed AS MATERIALIZED (
  SELECT i.*, n.nspname, c.relname AS table_name, x.relname, x.relkind, x.relispartition, x.relam,
         c.oid IN (TABLE locked) OR x.oid IN (TABLE locked) AS is_locked,
         x.relispartition OR i.indisreplident OR i.indisclustered
           OR x.oid IN (SELECT conindid FROM pg_constraint) AS is_pinned,
         coalesce(pg_partition_root(x.oid), x.oid) AS root,
         CASE WHEN x.oid IN (TABLE locked) THEN x.relpages * current_setting('block_size')::bigint
              ELSE pg_relation_size(x.oid) END AS bytes,
         CASE WHEN i.indisunique
              THEN concat(i.indimmediate, to_jsonb(i) ->> 'indnullsnotdistinct') END AS uniqueness
  FROM pg_index AS i
  JOIN pg_class AS c ON c.oid = i.indrelid
  JOIN pg_class AS x ON x.oid = i.indexrelid
  JOIN pg_namespace AS n ON n.oid = c.relnamespace
  WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
)
SELECT i.nspname AS schema_name, i.table_name, i.relname AS index_name, keys.shown AS columns,
       m.amname AS method,
       CASE WHEN NOT i.indisvalid THEN 'invalid' WHEN i.indisprimary THEN 'primary'
            WHEN i.indisunique THEN 'unique' WHEN i.indpred IS NOT NULL THEN 'partial' ELSE ''
       END AS kind,
       CASE WHEN i.relispartition THEN i.bytes ELSE sum(i.bytes) OVER (PARTITION BY i.root) END
         AS size_bytes,
       i.indrelid AS _table_id, keys.names AS _columns, keys.signatures AS _keys,
       keys.directions AS _directions,
       nullif(array_to_string((i.indkey::int2[])[i.indnkeyatts:], ' '), '') AS _included,
       CASE WHEN i.indpred IS NULL THEN NULL WHEN i.is_locked THEN i.indexrelid::text
            ELSE pg_get_expr(i.indpred, i.indrelid) END AS _predicate,
       i.uniqueness AS _uniqueness, i.is_pinned::int AS _is_pinned,
       i.indisvalid::int AS _is_usable, (m.amname = 'btree')::int AS _is_ordered,
       (m.amname IN ('btree', 'hash'))::int AS _finds_equal,
       CASE WHEN i.relkind = 'I' THEN 1 END AS _is_partitioned,
       CASE WHEN NOT i.indisvalid AND NOT i.is_locked THEN pg_get_indexdef(i.indexrelid) END
         AS _definition,
       CASE WHEN repair.can_rebuild THEN i.relname END AS _to_rebuild,
       CASE WHEN NOT repair.can_rebuild THEN i.relname END AS _to_drop,
       CASE WHEN NOT i.indisvalid AND i.relkind = 'i' AND i.indrelid NOT IN (TABLE building)
            THEN 3 END AS grade_invalid_index,
       CASE WHEN NOT i.indisvalid AND i.relkind = 'I' THEN 1 END AS grade_incomplete_index
FROM listed AS i
JOIN pg_am AS m ON m.oid = i.relam
CROSS JOIN LATERAL (
  SELECT string_agg(concat(key.shown, CASE WHEN i.indoption[k] & 1 = 1 THEN ' DESC' END), ', '
                    ORDER BY k) AS shown,
         string_agg(coalesce(a.attname, ''), chr(31) ORDER BY k) AS names,
         string_agg(concat_ws(' ', coalesce(key.shown, i.indexrelid::text), i.indclass[k],
                              i.indcollation[k]), chr(31) ORDER BY k) AS signatures,
         string_agg((i.indoption[k] & 3)::text, '' ORDER BY k) AS directions
  FROM generate_series(0, i.indnkeyatts - 1) AS k
  LEFT JOIN pg_attribute AS a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[k]
  CROSS JOIN LATERAL (SELECT CASE WHEN a.attname IS NOT NULL THEN quote_ident(a.attname)
                                  WHEN NOT i.is_locked
                                  THEN pg_get_indexdef(i.indexrelid, k + 1, true) END)
    AS key (shown)) AS keys
-- A build that failed on the data would fail again, and what a failed rebuild leaves is a spare.
CROSS JOIN LATERAL (SELECT i.is_pinned
                           OR (NOT i.indisunique AND i.indexprs IS NULL AND i.indpred IS NULL
                               AND i.relname !~ '_cc(new|old)\d*$')) AS repair (can_rebuild)
ORDER BY size_bytes DESC NULLS LAST, 1, 2, 3
