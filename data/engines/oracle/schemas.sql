-- Every account is a schema, so only those with something to show are listed.
SELECT u.username
FROM sys.all_users u
WHERE u.username = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')
   OR (u.oracle_maintained = 'N'
       AND EXISTS (SELECT 1 FROM sys.all_objects o
                   WHERE o.owner = u.username AND o.object_type IN ('TABLE', 'VIEW')))
