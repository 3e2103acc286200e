SELECT OBJECT_SCHEMA_NAME(t.parent_id), t.name, 2,
       CONCAT(CASE WHEN t.is_instead_of_trigger = 1 THEN 'INSTEAD OF ' ELSE 'AFTER ' END,
              (SELECT STRING_AGG(e.type_desc, ', ')
               FROM sys.trigger_events AS e WHERE e.object_id = t.object_id)),
       OBJECT_NAME(t.parent_id), m.definition, NULL
FROM sys.triggers AS t
LEFT JOIN sys.sql_modules AS m ON m.object_id = t.object_id
WHERE t.parent_class = 1 AND t.is_ms_shipped = 0
