SELECT 'DuckDB ' || ltrim(version(), 'v') AS version, total_blocks * block_size AS size_bytes,
       free_blocks * block_size AS free_bytes,
       round(100.0 * free_blocks / greatest(total_blocks, 1))::int AS free_percent,
       wal_size AS write_ahead_log, memory_usage AS memory_in_use, memory_limit,
       current_setting('threads') AS threads, 'main' AS _default_schema,
       CASE WHEN free_blocks * block_size >= 4194304 AND free_blocks >= 0.25 * total_blocks
            THEN CASE WHEN free_blocks * block_size >= 100e6 THEN 2 ELSE 1 END
       END AS grade_free_blocks
FROM system.main.pragma_database_size()
WHERE database_name = current_database()
