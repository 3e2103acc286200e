SELECT OBJECT_SCHEMA_NAME(k.parent_object_id), OBJECT_NAME(k.parent_object_id),
       c.constraint_column_id, COL_NAME(c.parent_object_id, c.parent_column_id), k.name,
       OBJECT_SCHEMA_NAME(k.referenced_object_id), OBJECT_NAME(k.referenced_object_id),
       COL_NAME(c.referenced_object_id, c.referenced_column_id),
       NULLIF(REPLACE(k.delete_referential_action_desc, '_', ' '), 'NO ACTION'),
       NULLIF(REPLACE(k.update_referential_action_desc, '_', ' '), 'NO ACTION')
FROM sys.foreign_keys AS k
JOIN sys.foreign_key_columns AS c ON c.constraint_object_id = k.object_id
WHERE OBJECT_NAME(k.referenced_object_id) IS NOT NULL
ORDER BY k.object_id, c.constraint_column_id
