-- Every cache starts cold, so a low rate counts only once it could have been filled ten times.
SELECT round(100.0 * d.blks_hit / nullif(d.blks_hit + d.blks_read, 0), 2) AS hit_percent,
       round(100.0 * t.table_hits / nullif(t.table_hits + t.table_reads, 0), 2)
         AS table_hit_percent,
       round(100.0 * t.index_hits / nullif(t.index_hits + t.index_reads, 0), 2)
         AS index_hit_percent,
       cache.bytes AS cache_bytes, d.blks_read * cache.block AS read_bytes,
       d.temp_files AS temporary_files, d.temp_bytes AS temporary_bytes, d.deadlocks,
       CASE WHEN d.blks_read * cache.block >= 10 * cache.bytes
                 AND d.blks_hit < 0.95 * (d.blks_hit + d.blks_read)
            THEN CASE WHEN d.blks_hit < 0.8 * (d.blks_hit + d.blks_read) THEN 2 ELSE 1 END
       END AS grade_cache_misses,
       CASE WHEN d.temp_files >= 1000 AND d.temp_files >= 0.001 * d.xact_commit THEN 1 END
         AS grade_temporary_files
FROM pg_stat_database AS d,
     (SELECT pg_size_bytes(current_setting('shared_buffers')), current_setting('block_size')::int)
       AS cache (bytes, block),
     (SELECT sum(heap_blks_hit), sum(heap_blks_read), sum(idx_blks_hit), sum(idx_blks_read)
      FROM pg_statio_user_tables) AS t (table_hits, table_reads, index_hits, index_reads)
WHERE d.datname = current_database()
