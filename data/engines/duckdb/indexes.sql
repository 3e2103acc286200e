-- The indexes behind keys are listed as constraints only.
SELECT schema_name, table_name, generate_subscripts(parts, 1) AS place, unnest(parts), name,
       is_unique::int, is_primary::int, sql
FROM (SELECT database_name, schema_name, table_name, constraint_column_names AS parts,
             constraint_name AS name, true AS is_unique,
             constraint_type = 'PRIMARY KEY' AS is_primary, NULL AS sql
      FROM system.main.duckdb_constraints()
      WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE')
      UNION ALL
      SELECT database_name, schema_name, table_name,
             [trim(part, '"') FOR part IN TRY_CAST(expressions AS varchar[])], index_name,
             is_unique, false, rtrim(sql, ';')
      FROM system.main.duckdb_indexes())
WHERE database_name = current_database()
ORDER BY schema_name, table_name, name, place
