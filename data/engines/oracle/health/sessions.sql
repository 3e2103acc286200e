SELECT s.sid AS "session", s.username AS "account",
       CASE s.status WHEN 'INACTIVE' THEN 'idle in transaction' ELSE LOWER(s.status) END AS "state",
       s.last_call_et AS "state_seconds",
       (SELECT MAX(q.sql_text) FROM v$sqlstats q WHERE q.sql_id = NVL(s.sql_id, s.prev_sql_id))
         AS "query",
       s.serial# AS "_serial", s.sid AS "_object",
       CASE WHEN s.status = 'ACTIVE' AND s.blocking_session IS NULL AND s.sql_id IS NOT NULL
                 AND s.last_call_et >= {=long_seconds}
            THEN CASE WHEN s.last_call_et >= 5 * {=long_seconds} THEN 2 ELSE 1 END
       END AS "grade_long_query",
       CASE WHEN s.status = 'INACTIVE' AND s.last_call_et >= {=long_seconds} THEN 2 END
         AS "grade_idle_transaction"
FROM v$session s
WHERE s.type = 'USER' AND s.username IS NOT NULL
  AND s.sid <> TO_NUMBER(SYS_CONTEXT('USERENV', 'SID'))
  AND (s.status = 'ACTIVE' OR s.taddr IS NOT NULL)
ORDER BY s.last_call_et DESC
