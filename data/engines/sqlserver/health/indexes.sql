-- Types 1 and 2 are the clustered and other B-trees, and 7 is a hash. Only those of type 2 are
-- ever called needless. An index that a foreign key leads to cannot be dropped.
WITH keyed AS (
  SELECT k.object_id, k.index_id,
         STRING_AGG(CAST(CONCAT(c.name, CASE WHEN k.is_descending_key = 1 THEN ' DESC' END)
                         AS nvarchar(max)), ', ') WITHIN GROUP (ORDER BY k.key_ordinal) AS shown,
         STRING_AGG(CAST(c.name AS nvarchar(max)), NCHAR(31))
           WITHIN GROUP (ORDER BY k.key_ordinal) AS names,
         STRING_AGG(CASE WHEN k.is_descending_key = 1 THEN '3' ELSE '0' END, '')
           WITHIN GROUP (ORDER BY k.key_ordinal) AS directions
  FROM sys.index_columns AS k
  JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
  WHERE k.key_ordinal > 0
  GROUP BY k.object_id, k.index_id
), carried AS (
  SELECT object_id, index_id,
         STRING_AGG(CAST(column_id AS varchar(max)), ' ') WITHIN GROUP (ORDER BY column_id) AS ids
  FROM sys.index_columns
  WHERE is_included_column = 1
  GROUP BY object_id, index_id
), measured AS (
  SELECT p.object_id, p.index_id, SUM(u.total_pages) * 8192 AS bytes
  FROM sys.partitions AS p
  JOIN sys.allocation_units AS u ON u.container_id = p.partition_id
  GROUP BY p.object_id, p.index_id
)
SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, i.name AS index_name,
       keyed.shown AS columns,
       CASE WHEN i.type IN (1, 2) THEN 'btree' ELSE LOWER(i.type_desc) END AS method,
       CASE WHEN i.is_disabled = 1 THEN 'disabled' WHEN i.is_primary_key = 1 THEN 'primary'
            WHEN i.type = 1 THEN 'clustered' WHEN i.is_unique = 1 THEN 'unique'
            WHEN i.has_filter = 1 THEN 'filtered' ELSE '' END AS kind,
       measured.bytes AS size_bytes, t.object_id AS _table_id, keyed.names AS _columns,
       keyed.names AS _keys, COALESCE(keyed.directions, '') AS _directions,
       carried.ids AS _included,
       CASE WHEN i.has_filter = 1 THEN COALESCE(i.filter_definition, i.name) END AS _predicate,
       CASE WHEN i.is_unique = 1 THEN 'unique' END AS _uniqueness,
       CASE WHEN i.type <> 2 OR i.is_primary_key = 1 OR i.is_unique_constraint = 1
                 OR t.is_memory_optimized = 1
                 OR EXISTS (SELECT 1 FROM sys.foreign_keys AS f
                            WHERE f.referenced_object_id = i.object_id
                              AND f.key_index_id = i.index_id)
            THEN 1 ELSE 0 END AS _is_pinned,
       CASE WHEN i.is_disabled = 1 THEN 0 ELSE 1 END AS _is_usable,
       CASE WHEN i.type IN (1, 2) THEN 1 ELSE 0 END AS _is_ordered,
       CASE WHEN i.type IN (1, 2, 7) THEN 1 ELSE 0 END AS _finds_equal,
       CASE WHEN i.index_id = 1 THEN 1 END AS _is_clustered,
       CASE WHEN i.is_disabled = 1 THEN CASE WHEN i.index_id = 1 THEN 3 ELSE 2 END END
         AS grade_switched_off_index
FROM sys.tables AS t
JOIN sys.indexes AS i ON i.object_id = t.object_id
LEFT JOIN keyed ON keyed.object_id = i.object_id AND keyed.index_id = i.index_id
LEFT JOIN carried ON carried.object_id = i.object_id AND carried.index_id = i.index_id
LEFT JOIN measured ON measured.object_id = i.object_id AND measured.index_id = i.index_id
WHERE t.is_ms_shipped = 0 AND i.type > 0 AND i.is_hypothetical = 0
ORDER BY measured.bytes DESC, t.name, i.name
