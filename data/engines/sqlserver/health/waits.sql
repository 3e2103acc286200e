-- Only the kinds of wait that hold statements up. Most others are background tasks at rest.
SELECT TOP 20 wait_type AS event, waiting_tasks_count AS waits, wait_time_ms AS total_ms,
       max_wait_time_ms AS longest_ms
FROM sys.dm_os_wait_stats
WHERE wait_time_ms > 0
  AND (wait_type LIKE 'LCK[_]%' OR wait_type LIKE 'PAGE%LATCH[_]%' OR wait_type LIKE 'LATCH[_]%'
       OR wait_type LIKE 'RESOURCE[_]SEMAPHORE%'
       OR wait_type IN ('ASYNC_IO_COMPLETION', 'ASYNC_NETWORK_IO', 'BACKUPIO', 'CMEMTHREAD',
                        'CXPACKET', 'HADR_SYNC_COMMIT', 'IO_COMPLETION', 'LOGBUFFER',
                        'LOG_RATE_GOVERNOR', 'SOS_SCHEDULER_YIELD', 'THREADPOOL', 'WRITELOG'))
ORDER BY wait_time_ms DESC
