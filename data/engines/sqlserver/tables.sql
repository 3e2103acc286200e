SELECT SCHEMA_NAME(o.schema_id), o.name, 0,
       CASE WHEN o.type = 'V' THEN 1 WHEN o.type = 'ET' OR t.is_external = 1 THEN 3 ELSE 0 END,
       CAST(note.value AS nvarchar(4000)), m.definition, counted.n_rows, measured.n_pages * 8192, 0
FROM sys.objects AS o
LEFT JOIN sys.tables AS t ON t.object_id = o.object_id
LEFT JOIN sys.sql_modules AS m ON m.object_id = o.object_id
LEFT JOIN sys.extended_properties AS note
  ON note.class = 1 AND note.major_id = o.object_id AND note.minor_id = 0
  AND note.name = 'MS_Description'
LEFT JOIN (SELECT p.object_id, SUM(p.rows) AS n_rows
           FROM sys.partitions AS p
           WHERE p.index_id IN (0, 1)
           GROUP BY p.object_id) AS counted ON counted.object_id = o.object_id
LEFT JOIN (SELECT p.object_id, SUM(u.total_pages) AS n_pages
           FROM sys.partitions AS p
           JOIN sys.allocation_units AS u ON u.container_id = p.partition_id
           GROUP BY p.object_id) AS measured ON measured.object_id = o.object_id
WHERE o.type IN ('U', 'V', 'ET') AND o.is_ms_shipped = 0
