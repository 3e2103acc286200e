-- In these checks, a comment that opens with M! runs on MariaDB alone, and one that opens with a
-- version from 50700 to 99999 on MySQL alone. Rights that come through a role are not seen here.
SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '),
              SUBSTRING_INDEX(VERSION(), '-', 1)) AS version,
       (SELECT CAST(variable_value AS UNSIGNED)
        FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
        WHERE variable_name = 'Uptime') AS uptime_seconds,
       (SELECT variable_value > 0
        FROM /*M! information_schema.global_status */ /*!50700 performance_schema.global_status */
        WHERE variable_name = 'Performance_schema_digest_lost') AS _lost_statements,
       IF(@@performance_schema, 'on', 'off') AS performance_schema,
       DATABASE() AS _default_schema,
       @@performance_schema AS _instrumented,
       @@performance_schema /*M! OR @@userstat */ AS _counts,
       0 /*M! OR NOT @@performance_schema */ AS _userstat,
       NOT EXISTS (SELECT 1 FROM information_schema.user_privileges
                   WHERE grantee = me.grantee AND privilege_type = 'PROCESS') AS _lacks_process,
       NOT EXISTS (SELECT 1 FROM information_schema.user_privileges
                   WHERE grantee = me.grantee AND privilege_type = 'SELECT')
       AND NOT EXISTS (SELECT 1 FROM information_schema.schema_privileges
                       WHERE grantee = me.grantee AND privilege_type = 'SELECT'
                         AND DATABASE() LIKE table_schema) AS _lacks_tables
FROM (SELECT CONCAT('''', SUBSTRING_INDEX(CURRENT_USER(), '@', 1), '''@''',
                    SUBSTRING_INDEX(CURRENT_USER(), '@', -1), '''') AS grantee) AS me
