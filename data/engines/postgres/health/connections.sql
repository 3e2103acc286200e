-- Without privileges a session's type is hidden, but only a client has a database and an account.
SELECT count(*) AS connections, allowed AS connection_limit,
       round(100.0 * count(*) / allowed) AS used_percent,
       count(*) FILTER (WHERE a.state = 'active') AS active,
       count(*) FILTER (WHERE a.state = 'idle') AS idle,
       count(*) FILTER (WHERE a.state LIKE 'idle in %') AS idle_in_transaction,
       CASE WHEN count(*) >= 0.95 * allowed THEN 3 WHEN count(*) >= 0.8 * allowed THEN 2 END
         AS grade_connections
FROM pg_stat_activity AS a,
     (SELECT current_setting('max_connections')::int
             - current_setting('superuser_reserved_connections')::int) AS setting (allowed)
WHERE coalesce(a.backend_type = 'client backend', a.datid IS NOT NULL AND a.usesysid IS NOT NULL)
GROUP BY allowed
