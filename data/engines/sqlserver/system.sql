-- Without VIEW SERVER STATE, an account counts only its own session.
SELECT fact.name, fact.value
FROM (VALUES ('Edition', CAST(SERVERPROPERTY('Edition') AS nvarchar(128))),
             ('Started', (SELECT CONVERT(nvarchar(19), create_date, 120)
                          FROM sys.databases WHERE name = 'tempdb')),
             ('Sessions', (SELECT CAST(COUNT(*) AS nvarchar(20))
                           FROM sys.dm_exec_sessions WHERE is_user_process = 1)),
             ('Collation', CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128))))
  AS fact (name, value)
