SELECT 'DuckDB ' || ltrim(library_version, 'v'), 'main' FROM system.main.pragma_version()
