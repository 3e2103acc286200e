-- What the server opens for a schema, which may be empty, and a name: a row for each column. A
-- synonym is followed unless it leaves the database. The twin of a history table is its temporal
-- table. A column set holds the sparse columns, and takes their place in SELECT *.
WITH written AS (
  SELECT CAST(? AS nvarchar(4000)) AS schema_name, CAST(? AS nvarchar(4000)) AS name
), named AS (
  SELECT OBJECT_ID(CASE WHEN schema_name = '' THEN '' ELSE QUOTENAME(schema_name) + '.' END
                   + QUOTENAME(name)) AS id
  FROM written
), meant AS (
  SELECT COALESCE(OBJECT_ID(s.base_object_name), named.id) AS id
  FROM named
  LEFT JOIN sys.synonyms AS s
    ON s.object_id = named.id AND PARSENAME(s.base_object_name, 4) IS NULL
    AND (PARSENAME(s.base_object_name, 3) IS NULL
         OR DB_ID(PARSENAME(s.base_object_name, 3)) = DB_ID())
)
SELECT SCHEMA_NAME(o.schema_id), o.name, RTRIM(o.type), o.is_ms_shipped,
       CASE WHEN OBJECT_ID(QUOTENAME(o.name)) = o.object_id THEN 1 ELSE 0 END,
       CASE WHEN ROW_NUMBER() OVER (ORDER BY c.column_id) = 1 THEN m.definition END,
       SCHEMA_NAME(twin.schema_id), twin.name,
       c.name, COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)),
       CASE WHEN c.is_hidden = 1
                 OR (c.is_sparse = 1 AND MAX(CAST(c.is_column_set AS int)) OVER () = 1)
            THEN 1 ELSE 0 END,
       CASE WHEN c.is_computed = 1 OR c.is_column_set = 1 THEN COALESCE(made.definition, '*') END,
       SCHEMA_NAME()
FROM meant
JOIN sys.all_objects AS o ON o.object_id = meant.id
LEFT JOIN sys.sql_modules AS m ON m.object_id = o.object_id
LEFT JOIN sys.tables AS twin ON twin.history_table_id = o.object_id
LEFT JOIN sys.all_columns AS c ON c.object_id = o.object_id
LEFT JOIN sys.computed_columns AS made
  ON made.object_id = c.object_id AND made.column_id = c.column_id
ORDER BY c.column_id
