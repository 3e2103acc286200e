SELECT schema_name, table_name, estimated_size AS stored_rows, column_count AS columns,
       index_count AS indexes
FROM system.main.duckdb_tables()
WHERE database_name = current_database()
ORDER BY estimated_size DESC, 1, 2
