SELECT s.session_id AS session, s.login_name AS account,
       COALESCE(r.status, 'idle in transaction') AS state, age.seconds AS state_seconds,
       r.wait_type AS waiting_for, t.text AS query, s.session_id AS _object,
       CASE WHEN r.blocking_session_id = 0 AND age.seconds >= {=long_seconds}
            THEN CASE WHEN age.seconds >= 5 * {=long_seconds} THEN 2 ELSE 1 END
       END AS grade_long_query,
       CASE WHEN r.session_id IS NULL AND age.seconds >= {=long_seconds} THEN 2 END
         AS grade_idle_transaction
FROM sys.dm_exec_sessions AS s
LEFT JOIN sys.dm_exec_requests AS r ON r.session_id = s.session_id
LEFT JOIN sys.dm_exec_connections AS c
  ON c.session_id = s.session_id AND c.parent_connection_id IS NULL
OUTER APPLY sys.dm_exec_sql_text(COALESCE(r.sql_handle, c.most_recent_sql_handle)) AS t
CROSS APPLY (SELECT DATEDIFF(second, COALESCE(r.start_time, s.last_request_end_time), GETDATE())
                      AS seconds) AS age
WHERE s.is_user_process = 1 AND s.database_id = DB_ID() AND s.session_id <> @@SPID
  AND (r.session_id IS NOT NULL OR s.open_transaction_count > 0)
ORDER BY age.seconds DESC
