SELECT p.id AS session, p.user AS account,
       IF(p.command = 'Sleep', 'idle in transaction', p.state) AS state, p.time AS state_seconds,
       t.trx_rows_locked AS locked_rows, p.info AS query, p.id AS _object,
       IF(p.state LIKE 'Waiting for%lock', IF(p.time >= 30, 3, 2), NULL) AS grade_table_lock,
       IF(p.command <> 'Sleep' AND p.time >= {=long_seconds}
          AND COALESCE(p.state, '') NOT LIKE 'Waiting for%lock'
          AND COALESCE(t.trx_state, '') <> 'LOCK WAIT',
          IF(p.time >= 5 * {=long_seconds}, 2, 1), NULL) AS grade_long_query,
       IF(p.command = 'Sleep' AND p.time >= {=long_seconds}, 2, NULL) AS grade_idle_transaction
FROM information_schema.processlist AS p
LEFT JOIN information_schema.innodb_trx AS t ON t.trx_mysql_thread_id = p.id
WHERE (DATABASE() IS NULL OR p.db = DATABASE()) AND p.id <> CONNECTION_ID()
  AND (p.command IN ('Query', 'Execute') OR (p.command = 'Sleep' AND t.trx_id IS NOT NULL))
ORDER BY p.time DESC
