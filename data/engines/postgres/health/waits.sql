SELECT wait_event_type AS kind, wait_event AS event, count(*) AS sessions
FROM pg_stat_activity
WHERE datname = current_database() AND state = 'active' AND wait_event IS NOT NULL
  AND pid <> pg_backend_pid()
GROUP BY 1, 2
ORDER BY 3 DESC, 1, 2
