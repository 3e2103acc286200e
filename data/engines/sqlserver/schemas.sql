-- From 16384 on, schemas belong to the fixed roles.
SELECT name
FROM sys.schemas
WHERE schema_id < 16384 AND name NOT IN ('guest', 'INFORMATION_SCHEMA', 'sys')
