SELECT sample AS query, calls, total_ms, round(total_ms / calls, 1) AS mean_ms, scanned_bytes
FROM (SELECT any(query) AS sample, count() AS calls, sum(query_duration_ms) AS total_ms,
             sum(read_bytes) AS scanned_bytes
      FROM system.query_log
      WHERE event_date >= yesterday() AND event_time > now() - INTERVAL 1 DAY
        AND type = 'QueryFinish' AND is_initial_query
        AND (current_database = currentDatabase() OR currentDatabase() = 'default')
        AND query NOT LIKE '%DB Agent health check%'
      GROUP BY normalized_query_hash)
ORDER BY total_ms DESC
LIMIT 20
