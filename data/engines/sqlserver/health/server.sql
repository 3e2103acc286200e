-- tempdb is made anew at each start, and any account may see when. Edition 5 is Azure SQL Database.
SELECT CONCAT('SQL Server ', CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128))) AS version,
       CAST(SERVERPROPERTY('Edition') AS nvarchar(128)) AS edition,
       (SELECT DATEDIFF(second, create_date, GETDATE()) FROM sys.databases WHERE name = 'tempdb')
         AS uptime_seconds,
       (SELECT SUM(CAST(size AS bigint)) * 8192 FROM sys.database_files) AS size_bytes,
       CAST(DATABASEPROPERTYEX(DB_NAME(), 'Recovery') AS nvarchar(128)) AS recovery_model,
       COALESCE(SCHEMA_NAME(), 'dbo') AS _default_schema,
       CASE WHEN HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1
                 OR (CAST(SERVERPROPERTY('EngineEdition') AS int) = 5
                     AND HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE',
                                           'VIEW DATABASE STATE') = 1)
            THEN 1 ELSE 0 END AS _sees_state,
       CASE WHEN HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'SELECT') = 1
            THEN 0 ELSE 1 END AS _lacks_tables
