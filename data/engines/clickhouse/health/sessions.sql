-- A client chooses its own id, so only a plain one goes into a statement.
SELECT query_id AS session, user AS account, toUInt64(elapsed) AS state_seconds, read_rows,
       memory_usage AS memory_bytes, query, query_id AS _object,
       if(match(query_id, '^[A-Za-z0-9_-]+$'), query_id, NULL) AS _safe_id,
       multiIf(elapsed >= 5 * {=long_seconds}, 2, elapsed >= {=long_seconds}, 1, NULL)
         AS grade_long_query
FROM system.processes
WHERE query NOT LIKE '%DB Agent health check%'
ORDER BY elapsed DESC
