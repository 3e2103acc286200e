SELECT connected AS connections, @@max_connections AS connection_limit,
       ROUND(100 * connected / @@max_connections) AS used_percent, running AS active,
       connected - running AS idle, most AS most_at_once,
       CASE WHEN connected >= 0.95 * @@max_connections THEN 3
            WHEN connected >= 0.8 * @@max_connections THEN 2 END AS grade_connections
FROM (SELECT MAX(IF(variable_name = 'Threads_connected', variable_value, 0) + 0)
               AS connected,
             MAX(IF(variable_name = 'Threads_running', variable_value, 0) + 0)
               AS running,
             MAX(IF(variable_name = 'Max_used_connections', variable_value, 0) + 0)
               AS most
      FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
     ) AS s
