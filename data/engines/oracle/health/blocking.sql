-- Each session that waits for a lock, with the one at the head of its queue on this instance.
SELECT w.sid AS "session", w.username AS "account",
       ROUND(w.wait_time_micro / 1000000) AS "waited_seconds",
       (SELECT MAX(q.sql_text) FROM v$sqlstats q WHERE q.sql_id = w.sql_id) AS "query",
       b.sid AS "blocker",
       CASE b.status WHEN 'INACTIVE' THEN 'idle in transaction' ELSE LOWER(b.status) END
         AS "blocker_state",
       (SELECT MAX(q.sql_text) FROM v$sqlstats q WHERE q.sql_id = NVL(b.sql_id, b.prev_sql_id))
         AS "blocker_query",
       b.serial# AS "_blocker_serial", COUNT(*) OVER (PARTITION BY b.sid) AS "_n_waiting",
       b.sid AS "_object",
       CASE WHEN w.wait_time_micro >= 30000000 THEN 3 ELSE 2 END AS "grade_blocked"
FROM v$session w
JOIN v$session b ON b.sid = w.final_blocking_session
WHERE w.type = 'USER' AND b.type = 'USER' AND w.final_blocking_session_status = 'VALID'
  AND w.final_blocking_instance = TO_NUMBER(SYS_CONTEXT('USERENV', 'INSTANCE'))
ORDER BY w.wait_time_micro DESC
