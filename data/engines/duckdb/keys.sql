-- A key cannot leave its schema, and has no actions.
SELECT schema_name, table_name, generate_subscripts(constraint_column_names, 1) AS place,
       unnest(constraint_column_names), constraint_name, schema_name, referenced_table,
       unnest(referenced_column_names), NULL, NULL
FROM system.main.duckdb_constraints()
WHERE database_name = current_database() AND constraint_type = 'FOREIGN KEY'
ORDER BY table_oid, constraint_index, place
