SELECT schema_name, function_name, 0, '(' || coalesce(array_to_string(parameters, ', '), '') || ')',
       NULL, macro_definition, comment
FROM system.main.duckdb_functions()
WHERE database_name = current_database() AND NOT internal
