SELECT 1
WHERE EXISTS (SELECT 1 FROM sys.fn_my_permissions(NULL, 'DATABASE')
              WHERE permission_name IN ('INSERT', 'UPDATE', 'DELETE', 'EXECUTE')
                 OR permission_name LIKE 'ALTER%' OR permission_name LIKE 'CREATE%')
   OR EXISTS (SELECT 1
              FROM sys.objects AS o
              CROSS JOIN (VALUES ('INSERT'), ('UPDATE'), ('DELETE'), ('ALTER'), ('EXECUTE'))
                AS asked (permission)
              WHERE o.type IN ('U', 'V', 'P') AND o.is_ms_shipped = 0
                AND HAS_PERMS_BY_NAME(QUOTENAME(SCHEMA_NAME(o.schema_id)) + '.' + QUOTENAME(o.name),
                                      'OBJECT', asked.permission) = 1)
