SELECT schema_name FROM system.main.duckdb_schemas() WHERE database_name = current_database()
