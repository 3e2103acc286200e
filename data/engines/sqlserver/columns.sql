-- An alias type is shown as what it stands for. The type called timestamp holds no time.
SELECT SCHEMA_NAME(o.schema_id), o.name, c.column_id, c.name,
       CASE WHEN base.name = 'timestamp' THEN 'rowversion'
            WHEN base.name IN ('decimal', 'numeric')
              THEN CONCAT(base.name, '(', c.precision, ',', c.scale, ')')
            WHEN base.name IN ('varchar', 'nvarchar', 'varbinary') AND c.max_length = -1
              THEN CONCAT(base.name, '(max)')
            WHEN base.name IN ('char', 'varchar', 'binary', 'varbinary')
              THEN CONCAT(base.name, '(', c.max_length, ')')
            WHEN base.name IN ('nchar', 'nvarchar')
              THEN CONCAT(base.name, '(', c.max_length / 2, ')')
            ELSE base.name END,
       c.is_nullable,
       CASE WHEN c.is_computed = 1 OR c.is_identity = 1 OR c.generated_always_type <> 0
                 OR base.name = 'timestamp' THEN 1 ELSE 0 END,
       d.definition, CAST(note.value AS nvarchar(4000)), 0
FROM sys.objects AS o
JOIN sys.columns AS c ON c.object_id = o.object_id
CROSS APPLY (SELECT COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)) AS name)
  AS base
LEFT JOIN sys.default_constraints AS d ON d.object_id = c.default_object_id
LEFT JOIN sys.extended_properties AS note
  ON note.class = 1 AND note.major_id = c.object_id AND note.minor_id = c.column_id
  AND note.name = 'MS_Description'
WHERE o.type IN ('U', 'V', 'ET') AND o.is_ms_shipped = 0
ORDER BY c.object_id, c.column_id
