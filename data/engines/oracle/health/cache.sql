-- Every cache starts cold, so a low rate counts only once it could have been filled ten times.
SELECT ROUND(100 - 100 * misses / NULLIF(requests, 0), 2) AS "hit_percent",
       cache_size AS "cache_bytes", misses * block_size AS "read_bytes",
       CASE WHEN misses * block_size >= 10 * cache_size AND misses > 0.01 * requests
            THEN CASE WHEN misses > 0.05 * requests THEN 2 ELSE 1 END
       END AS "grade_cache_misses"
FROM (SELECT SUM(CASE WHEN name = 'physical reads cache' THEN value END) AS misses,
             SUM(CASE WHEN name IN ('consistent gets from cache', 'db block gets from cache')
                      THEN value END) AS requests
      FROM v$sysstat) counters
CROSS JOIN (SELECT MAX(bytes) AS cache_size FROM v$sgainfo WHERE name = 'Buffer Cache Size') cached
CROSS JOIN (SELECT MAX(TO_NUMBER(value)) AS block_size FROM v$parameter
            WHERE name = 'db_block_size') blocks
