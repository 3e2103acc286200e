-- Waits for InnoDB's row locks, each with a holder that is not itself waiting.
SELECT pair.*, COUNT(*) OVER (PARTITION BY blocker) AS _n_waiting, blocker AS _object,
       IF(waited_seconds >= 30, 3, 2) AS grade_blocked
FROM (SELECT DISTINCT waiter.trx_mysql_thread_id AS session, p.user AS account,
             p.time AS waited_seconds, waiter.trx_query AS query,
             NULLIF(holder.trx_mysql_thread_id, 0) AS blocker,
             IF(holder.trx_query IS NULL, 'idle in transaction', 'active') AS blocker_state,
             holder.trx_query AS blocker_query
      FROM (/*M! SELECT requesting_trx_id AS waiter_id, blocking_trx_id AS holder_id
                 FROM information_schema.innodb_lock_waits */
            /*!80000 SELECT requesting_engine_transaction_id AS waiter_id,
                            blocking_engine_transaction_id AS holder_id
                     FROM performance_schema.data_lock_waits */) AS w
      JOIN information_schema.innodb_trx AS waiter
        ON waiter.trx_id = w.waiter_id AND waiter.trx_state = 'LOCK WAIT'
      JOIN information_schema.innodb_trx AS holder
        ON holder.trx_id = w.holder_id AND holder.trx_state <> 'LOCK WAIT'
        -- MariaDB numbers every transaction that has written nothing 0.
        AND holder.trx_rows_locked > 0
      JOIN information_schema.processlist AS p ON p.id = waiter.trx_mysql_thread_id
      WHERE DATABASE() IS NULL OR p.db = DATABASE()) AS pair
ORDER BY waited_seconds DESC
