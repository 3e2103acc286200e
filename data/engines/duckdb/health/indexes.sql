-- An ART index finds equal values of its whole key, and gives no order.
SELECT schema_name, table_name, index_name, array_to_string(parts, ', ') AS columns, kind,
       table_oid AS _table_id, array_to_string(parts, chr(31)) AS _columns,
       array_to_string(parts, chr(31)) AS _keys, repeat('0', len(parts)) AS _directions,
       CASE WHEN kind <> '' THEN 'unique' END AS _uniqueness, is_pinned::int AS _is_pinned,
       1 AS _is_usable, 0 AS _is_ordered, 1 AS _finds_equal
FROM (SELECT database_name, schema_name, table_name, table_oid, constraint_name AS index_name,
             constraint_column_names AS parts,
             CASE constraint_type WHEN 'UNIQUE' THEN 'unique' ELSE 'primary' END AS kind,
             true AS is_pinned
      FROM system.main.duckdb_constraints()
      WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE')
      UNION ALL
      SELECT database_name, schema_name, table_name, table_oid, index_name,
             [trim(part, '"') FOR part IN TRY_CAST(expressions AS varchar[])],
             CASE WHEN is_unique THEN 'unique' ELSE '' END, false
      FROM system.main.duckdb_indexes())
WHERE database_name = current_database()
ORDER BY 1, 2, 3
