-- Timers count picoseconds.
SELECT event_name AS event, count_star AS waits, ROUND(sum_timer_wait / 1000000000, 1) AS total_ms
FROM performance_schema.events_waits_summary_global_by_event_name
WHERE event_name <> 'idle' AND sum_timer_wait > 0
ORDER BY sum_timer_wait DESC
LIMIT 20
