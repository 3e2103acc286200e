-- A data file's table changes with the file, so its size counts too.
SELECT coalesce(md5(string_agg(part, ' ' ORDER BY part)), '')
FROM (SELECT database_name,
             concat(sql, comment, CASE WHEN database_name = 'data/file' THEN estimated_size END)
      FROM system.main.duckdb_tables()
      UNION ALL
      SELECT database_name, sql FROM system.main.duckdb_indexes()
      UNION ALL
      SELECT database_name, concat(sql, comment) FROM system.main.duckdb_views()
      WHERE NOT internal AND database_name <> 'data/file'
      UNION ALL
      SELECT database_name, concat(table_name, column_name, data_type, comment)
      FROM system.main.duckdb_columns() WHERE NOT internal) AS parts (database_name, part)
WHERE database_name = current_database()
