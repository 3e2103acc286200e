-- The index of a partitioned table counts the scans and rows of all its partitions.
SELECT n.nspname AS schema_name, c.relname AS table_name, x.relname AS index_name,
       used.scans AS uses, used.n_rows AS table_rows, c.oid AS _table_id
FROM (SELECT coalesce(pg_partition_root(i.indexrelid), i.indexrelid) AS root,
             sum(pg_stat_get_numscans(i.indexrelid)) AS scans,
             sum(greatest(t.reltuples::bigint, pg_stat_get_live_tuples(t.oid))) AS n_rows
      FROM pg_index AS i
      JOIN pg_class AS t ON t.oid = i.indrelid
      WHERE t.relkind <> 'p'
      GROUP BY 1) AS used
JOIN pg_index AS i ON i.indexrelid = used.root
JOIN pg_class AS x ON x.oid = i.indexrelid
JOIN pg_class AS c ON c.oid = i.indrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
ORDER BY used.scans, used.n_rows DESC, 1, 2, 3
