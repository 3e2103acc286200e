-- Each waiting session, with the one at the head of its queue. A prepared transaction is session 0.
WITH RECURSIVE waiting AS MATERIALIZED (
  SELECT DISTINCT l.pid, pg_blocking_pids(l.pid) AS blockers
  FROM pg_locks AS l
  JOIN pg_stat_activity AS a ON a.pid = l.pid
  WHERE NOT l.granted AND a.datname = current_database()
), chain (pid, blocker) AS (
  SELECT pid, unnest(blockers) FROM waiting
  UNION
  SELECT chain.pid, unnest(waiting.blockers) FROM chain JOIN waiting ON waiting.pid = chain.blocker
)
SELECT a.pid AS session, a.usename AS account, age.seconds AS waited_seconds,
       nullif(a.query, '<insufficient privilege>') AS query,
       nullif(chain.blocker, 0) AS blocker, b.state AS blocker_state,
       nullif(b.query, '<insufficient privilege>') AS blocker_query,
       extract(epoch FROM now() - b.xact_start)::bigint AS _open_seconds,
       count(*) OVER (PARTITION BY chain.blocker) AS _n_waiting,
       chain.blocker AS _object,
       CASE WHEN age.seconds >= 30 THEN 3 ELSE 2 END AS grade_blocked
FROM chain
JOIN pg_stat_activity AS a ON a.pid = chain.pid
LEFT JOIN pg_stat_activity AS b ON b.pid = chain.blocker
CROSS JOIN LATERAL (SELECT extract(epoch FROM now() - a.query_start)::bigint) AS age (seconds)
WHERE chain.blocker NOT IN (SELECT pid FROM waiting)
ORDER BY age.seconds DESC NULLS LAST
