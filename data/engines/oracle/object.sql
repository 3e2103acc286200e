-- What an owner has under a name, and where a synonym leads. A materialized view comes before the
-- table that stores it.
SELECT o.owner, o.object_name, o.object_type,
       CASE WHEN o.owner IN ('SYS', 'AUDSYS') THEN 'Y' ELSE o.oracle_maintained END,
       s.table_owner, s.table_name, s.db_link
FROM sys.all_objects o
LEFT JOIN sys.all_synonyms s ON s.owner = o.owner AND s.synonym_name = o.object_name
WHERE o.owner = ? AND o.object_name = ?
  AND o.object_type IN ('MATERIALIZED VIEW', 'SYNONYM', 'TABLE', 'VIEW')
ORDER BY o.object_type
