WITH keyed AS (
  SELECT k.constraint_object_id AS id,
         STRING_AGG(CAST(QUOTENAME(c.name) AS nvarchar(max)), ', ')
           WITHIN GROUP (ORDER BY k.constraint_column_id) AS shown,
         STRING_AGG(CAST(c.name AS nvarchar(max)), NCHAR(31))
           WITHIN GROUP (ORDER BY k.constraint_column_id) AS names
  FROM sys.foreign_key_columns AS k
  JOIN sys.columns AS c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
  GROUP BY k.constraint_object_id
)
SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, keyed.shown AS columns,
       OBJECT_SCHEMA_NAME(f.referenced_object_id) AS _target_schema,
       OBJECT_NAME(f.referenced_object_id) AS target_table,
       CAST(NULL AS nvarchar(128)) AS index_name, t.object_id AS _table_id, keyed.names AS _columns,
       (SELECT SUM(p.rows) FROM sys.partitions AS p
        WHERE p.object_id = t.object_id AND p.index_id IN (0, 1)) AS table_rows
FROM sys.foreign_keys AS f
JOIN sys.tables AS t ON t.object_id = f.parent_object_id
JOIN keyed ON keyed.id = f.object_id
WHERE t.is_ms_shipped = 0
ORDER BY table_rows DESC, t.name, f.name
