SELECT concat('ClickHouse ', version()) AS version, uptime() AS uptime_seconds,
       currentDatabase() AS _default_schema,
       toUInt32(extract(version(), '^[0-9]+')) >= 21 AS _is_modern,
       _is_modern AND count() > 0 AS _logs_queries
FROM system.tables
WHERE database = 'system' AND name = 'query_log'
