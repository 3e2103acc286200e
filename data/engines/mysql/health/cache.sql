-- Every cache starts cold, so a low rate counts only once it could have been filled ten times.
SELECT ROUND(100 - 100 * misses / NULLIF(requests, 0), 2) AS hit_percent,
       @@innodb_buffer_pool_size AS cache_bytes,
       CAST(misses * @@innodb_page_size AS UNSIGNED) AS read_bytes,
       in_all AS temporary_tables, on_disk AS temporary_tables_on_disk,
       full_joins AS joins_without_index, slow AS slow_queries,
       IF(misses * @@innodb_page_size >= 10 * @@innodb_buffer_pool_size
          AND misses > 0.01 * requests, IF(misses > 0.05 * requests, 2, 1), NULL)
         AS grade_cache_misses,
       IF(on_disk >= 100000 AND on_disk >= 0.25 * in_all, 1, NULL) AS grade_temporary_tables
FROM (SELECT MAX(IF(variable_name = 'Innodb_buffer_pool_reads', variable_value, 0) + 0)
               AS misses,
             MAX(IF(variable_name = 'Innodb_buffer_pool_read_requests', variable_value, 0) + 0)
               AS requests,
             MAX(IF(variable_name = 'Created_tmp_tables', variable_value, 0) + 0)
               AS in_all,
             MAX(IF(variable_name = 'Created_tmp_disk_tables', variable_value, 0) + 0)
               AS on_disk,
             MAX(IF(variable_name = 'Select_full_join', variable_value, 0) + 0)
               AS full_joins,
             MAX(IF(variable_name = 'Slow_queries', variable_value, 0) + 0)
               AS slow
      FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
     ) AS s
