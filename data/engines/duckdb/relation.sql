-- What a name leads to, in DuckDB's order. $1 is empty, a schema, a database, or both.
SELECT database_name, schema_name, name, is_view::int, is_system::int, sql
FROM (SELECT database_name, schema_name, table_name AS name, false AS is_view,
             internal AS is_system, sql
      FROM system.main.duckdb_tables()
      UNION ALL
      SELECT database_name, schema_name, view_name, true, internal, sql
      FROM system.main.duckdb_views())
WHERE lower(name) = lower($2)
  AND database_name IN (current_database(), 'system')
  AND CASE WHEN $1 = '' THEN schema_name IN ('main', 'pg_catalog')
           ELSE lower($1) IN (lower(schema_name), lower(database_name || '.' || schema_name))
                OR (lower(database_name) = lower($1) AND schema_name = 'main') END
ORDER BY is_system, name <> $2, lower(schema_name) <> lower($1)
