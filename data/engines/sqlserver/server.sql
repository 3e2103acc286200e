SELECT CONCAT('SQL Server ', CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128))),
       COALESCE(SCHEMA_NAME(), 'dbo')
