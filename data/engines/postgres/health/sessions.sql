SELECT a.pid AS session, a.usename AS account, a.state, age.state AS state_seconds,
       age.transaction AS transaction_seconds, a.query, a.pid AS _object,
       CASE WHEN a.state = 'active' AND a.wait_event_type IS DISTINCT FROM 'Lock'
                 AND age.state >= {=long_seconds}
            THEN CASE WHEN age.state >= 5 * {=long_seconds} THEN 2 ELSE 1 END
       END AS grade_long_query,
       CASE WHEN a.state = 'idle in transaction' AND age.state >= {=long_seconds} THEN 2 END
         AS grade_idle_transaction
FROM pg_stat_activity AS a
CROSS JOIN LATERAL (SELECT extract(epoch FROM now() - a.state_change)::bigint,
                           extract(epoch FROM now() - a.xact_start)::bigint)
  AS age (state, transaction)
WHERE a.datname = current_database() AND a.backend_type = 'client backend'
  AND a.state <> 'idle' AND a.pid <> pg_backend_pid()
ORDER BY a.xact_start NULLS LAST
