-- MySQL would otherwise give the rows and sizes of tables as they were up to a day ago.
SET SESSION lock_wait_timeout = 1, group_concat_max_len = 65536
            /*!80003 , information_schema_stats_expiry = 0 */
