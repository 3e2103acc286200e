-- Counters that are named as rates hold totals. Every cache starts cold, so a low rate counts only
-- once it could have been filled ten times.
SELECT CAST(100 - 100.0 * misses / NULLIF(requests, 0) AS decimal(9, 2)) AS hit_percent,
       pages * 8192 AS cache_bytes, misses * 8192 AS read_bytes, life AS page_life_seconds,
       CASE WHEN misses >= 10 * pages AND misses > 0.01 * requests
            THEN CASE WHEN misses > 0.05 * requests THEN 2 ELSE 1 END
       END AS grade_cache_misses
FROM (SELECT MAX(CASE WHEN counter_name = 'Page reads/sec' THEN cntr_value END) AS misses,
             MAX(CASE WHEN counter_name = 'Page lookups/sec' THEN cntr_value END) AS requests,
             MAX(CASE WHEN counter_name = 'Database pages' THEN cntr_value END) AS pages,
             MAX(CASE WHEN counter_name = 'Page life expectancy' THEN cntr_value END) AS life
      FROM sys.dm_os_performance_counters
      WHERE object_name LIKE '%:Buffer Manager%') AS counters
