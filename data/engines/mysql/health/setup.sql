SET SESSION lock_wait_timeout = 1, group_concat_max_len = 65536
