SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name AS table_name, i.name AS index_name,
       f.pages * 8192 AS size_bytes, CAST(f.share AS decimal(4, 1)) AS fragmented_percent,
       CASE WHEN f.share >= 30 THEN 1 END AS grade_fragmented_index
FROM (SELECT object_id, index_id, SUM(page_count) AS pages,
             SUM(avg_fragmentation_in_percent * page_count) / NULLIF(SUM(page_count), 0) AS share
      FROM sys.dm_db_index_physical_stats(DB_ID(), NULL, NULL, NULL, 'LIMITED')
      WHERE alloc_unit_type_desc = 'IN_ROW_DATA'
      GROUP BY object_id, index_id) AS f
JOIN sys.tables AS t ON t.object_id = f.object_id
JOIN sys.indexes AS i ON i.object_id = f.object_id AND i.index_id = f.index_id
WHERE t.is_ms_shipped = 0 AND i.type IN (1, 2) AND f.pages >= 1000
ORDER BY f.share DESC
