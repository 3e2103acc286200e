-- Each wait for a holder that is not itself waiting. A holder below 0 is a transaction that no
-- session owns.
SELECT r.session_id AS session, s.login_name AS account, r.wait_time / 1000 AS waited_seconds,
       waiting.text AS query,
       CASE WHEN r.blocking_session_id > 0 THEN r.blocking_session_id END AS blocker,
       CASE WHEN b.status = 'sleeping' THEN 'idle in transaction' ELSE b.status END
         AS blocker_state,
       held.text AS blocker_query,
       COUNT(*) OVER (PARTITION BY r.blocking_session_id) AS _n_waiting,
       r.blocking_session_id AS _object,
       CASE WHEN r.wait_time >= 30000 THEN 3 ELSE 2 END AS grade_blocked
FROM sys.dm_exec_requests AS r
JOIN sys.dm_exec_sessions AS s ON s.session_id = r.session_id
LEFT JOIN sys.dm_exec_sessions AS b ON b.session_id = r.blocking_session_id
LEFT JOIN sys.dm_exec_connections AS c
  ON c.session_id = b.session_id AND c.parent_connection_id IS NULL
OUTER APPLY sys.dm_exec_sql_text(r.sql_handle) AS waiting
OUTER APPLY sys.dm_exec_sql_text(c.most_recent_sql_handle) AS held
WHERE r.database_id = DB_ID() AND r.wait_type LIKE 'LCK%' AND r.blocking_session_id <> 0
  AND NOT EXISTS (SELECT 1 FROM sys.dm_exec_requests AS ahead
                  WHERE ahead.session_id = r.blocking_session_id
                    AND ahead.blocking_session_id <> 0)
ORDER BY r.wait_time DESC
