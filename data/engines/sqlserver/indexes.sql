-- A columnstore index has no keys, so it is listed with the columns that it holds.
SELECT SCHEMA_NAME(o.schema_id), o.name,
       ROW_NUMBER() OVER (PARTITION BY i.object_id, i.index_id
                          ORDER BY k.key_ordinal, k.index_column_id),
       c.name, i.name, i.is_unique, i.is_primary_key, NULL
FROM sys.objects AS o
JOIN sys.indexes AS i ON i.object_id = o.object_id
JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND i.is_hypothetical = 0
  AND (k.key_ordinal > 0 OR i.type IN (3, 4, 5, 6))
ORDER BY i.object_id, i.index_id, k.key_ordinal, k.index_column_id
