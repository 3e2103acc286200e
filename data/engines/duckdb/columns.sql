-- Only the table's own statement tells a generated column from one with a default.
SELECT c.schema_name, c.table_name, c.column_index, c.column_name, c.data_type, c.is_nullable::int,
       coalesce(contains(t.sql, c.column_name || ' ' || c.data_type || ' GENERATED ALWAYS')
                OR contains(t.sql, c.column_name || '" ' || c.data_type || ' GENERATED ALWAYS'),
                false)::int,
       c.column_default, c.comment, 0
FROM system.main.duckdb_columns() AS c
LEFT JOIN system.main.duckdb_tables() AS t USING (database_oid, table_oid)
WHERE c.database_name = current_database() AND NOT c.internal
ORDER BY c.table_oid, c.column_index
