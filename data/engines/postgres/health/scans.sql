SELECT s.schemaname AS schema_name, s.relname AS table_name, size.n_rows AS table_rows,
       s.seq_scan AS full_scans, s.seq_tup_read AS rows_scanned,
       coalesce(s.idx_scan, 0) AS index_scans, s.relid AS _table_id,
       (s.seq_tup_read >= 10 * size.n_rows)::int AS _is_scanned,
       (s.seq_tup_read >= 100 * size.n_rows AND s.seq_scan > coalesce(s.idx_scan, 0))::int
         AS _is_mostly_scanned
FROM pg_stat_user_tables AS s
JOIN pg_class AS c ON c.oid = s.relid
CROSS JOIN LATERAL (SELECT CASE WHEN c.reltuples > 0 THEN c.reltuples::bigint ELSE s.n_live_tup END)
  AS size (n_rows)
WHERE size.n_rows >= 10000 AND s.seq_tup_read > 0 AND c.relpersistence <> 't'
ORDER BY s.seq_tup_read DESC
