SELECT event AS "event", wait_class AS "class", total_waits_fg AS "waits",
       ROUND(time_waited_micro_fg / 1000, 1) AS "total_ms"
FROM v$system_event
WHERE wait_class <> 'Idle' AND time_waited_micro_fg > 0
ORDER BY time_waited_micro_fg DESC
FETCH FIRST 20 ROWS ONLY
