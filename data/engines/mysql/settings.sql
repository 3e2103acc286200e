SHOW GLOBAL VARIABLES
WHERE Variable_name IN ('max_connections', 'innodb_buffer_pool_size', 'max_allowed_packet',
                        'character_set_server', 'sql_mode', 'time_zone', 'log_bin', 'read_only')
