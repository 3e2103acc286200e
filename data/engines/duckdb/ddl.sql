SELECT rtrim(sql, ';' || chr(10))
FROM (SELECT database_name, schema_name, table_name, 0 AS rank, sql FROM system.main.duckdb_tables()
      UNION ALL
      SELECT database_name, schema_name, view_name, 0, sql FROM system.main.duckdb_views()
      WHERE database_name <> 'data/file'
      UNION ALL
      SELECT database_name, schema_name, table_name, 1, sql FROM system.main.duckdb_indexes()
      UNION ALL
      SELECT database_name, schema_name, table_name, 0,
             'CREATE TABLE "' || replace(table_name, '"', '""') || '"('
             || string_agg('"' || replace(column_name, '"', '""') || '" ' || data_type, ', '
                           ORDER BY column_index) || ')'
      FROM system.main.duckdb_columns()
      WHERE database_name = 'data/file'
        AND table_oid IN (SELECT view_oid FROM system.main.duckdb_views())
      GROUP BY database_name, schema_name, table_name)
WHERE database_name = current_database() AND schema_name = $1 AND table_name = $2
ORDER BY rank, sql
