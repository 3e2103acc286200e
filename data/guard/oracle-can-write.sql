-- The owner of a table can always change it.
SELECT 1
FROM sys.dual
WHERE EXISTS (SELECT 1 FROM sys.user_tables)
   OR EXISTS (SELECT 1 FROM sys.session_privs
              WHERE privilege NOT IN ('CREATE SESSION', 'ALTER SESSION', 'SET CONTAINER')
                AND privilege NOT LIKE 'SELECT %' AND privilege NOT LIKE 'READ %')
   OR EXISTS (SELECT 1
              FROM sys.all_tab_privs p
              JOIN sys.all_users u ON u.username = p.table_schema
              WHERE u.oracle_maintained = 'N'
                AND p.privilege IN ('INSERT', 'UPDATE', 'DELETE', 'ALTER', 'EXECUTE'))
