-- A primary key here only orders the rows, and is listed among the indexes.
SELECT database, table, 0 AS number, name, type,
       match(type, '^(LowCardinality[(])?Nullable') AS nullable,
       default_kind IN ('ALIAS', 'MATERIALIZED') AS generated, default_expression, comment,
       0 AS is_key
FROM system.columns
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
