-- A Parquet file is a view inside DuckDB, and a table to everyone else.
SELECT schema_name, table_name, table_oid, 0, comment, NULL, estimated_size, NULL, 0
FROM system.main.duckdb_tables()
WHERE database_name = current_database()
UNION ALL
SELECT schema_name, view_name, view_oid, (NOT is_file)::int, comment,
       CASE WHEN NOT is_file THEN sql END, NULL, NULL, 0
FROM (SELECT *, database_name = 'data/file' AS is_file FROM system.main.duckdb_views())
WHERE database_name = current_database() AND NOT internal
