SELECT n_row_waits AS row_lock_waits, row_time AS row_lock_total_ms,
       row_longest AS row_lock_longest_ms, n_table_waits AS table_lock_waits,
       n_log_waits AS log_buffer_waits, n_page_waits AS free_page_waits
FROM (SELECT MAX(IF(variable_name = 'Innodb_row_lock_waits', variable_value, 0) + 0)
               AS n_row_waits,
             MAX(IF(variable_name = 'Innodb_row_lock_time', variable_value, 0) + 0)
               AS row_time,
             MAX(IF(variable_name = 'Innodb_row_lock_time_max', variable_value, 0) + 0)
               AS row_longest,
             MAX(IF(variable_name = 'Table_locks_waited', variable_value, 0) + 0)
               AS n_table_waits,
             MAX(IF(variable_name = 'Innodb_log_waits', variable_value, 0) + 0)
               AS n_log_waits,
             MAX(IF(variable_name = 'Innodb_buffer_pool_wait_free', variable_value, 0) + 0)
               AS n_page_waits
      FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
     ) AS s
