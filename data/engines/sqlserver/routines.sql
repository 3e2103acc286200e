-- Parameter 0 is the result of a scalar function.
SELECT SCHEMA_NAME(o.schema_id), o.name, CASE WHEN o.type IN ('P', 'PC') THEN 1 ELSE 0 END,
       CONCAT('(', listed.parameters, ')',
              CASE WHEN o.type IN ('IF', 'TF', 'FT') THEN ' RETURNS TABLE'
                   ELSE ' RETURNS ' + TYPE_NAME(given.user_type_id) END),
       NULL, m.definition, CAST(note.value AS nvarchar(4000))
FROM sys.objects AS o
LEFT JOIN sys.sql_modules AS m ON m.object_id = o.object_id
LEFT JOIN sys.parameters AS given ON given.object_id = o.object_id AND given.parameter_id = 0
LEFT JOIN (SELECT p.object_id,
                  STRING_AGG(CAST(CONCAT(p.name, ' ', TYPE_NAME(p.user_type_id),
                                         CASE WHEN p.is_output = 1 THEN ' OUTPUT' END)
                                  AS nvarchar(max)), ', ')
                    WITHIN GROUP (ORDER BY p.parameter_id) AS parameters
           FROM sys.parameters AS p
           WHERE p.parameter_id > 0
           GROUP BY p.object_id) AS listed ON listed.object_id = o.object_id
LEFT JOIN sys.extended_properties AS note
  ON note.class = 1 AND note.major_id = o.object_id AND note.minor_id = 0
  AND note.name = 'MS_Description'
WHERE o.type IN ('P', 'PC', 'FN', 'FS', 'IF', 'TF', 'FT') AND o.is_ms_shipped = 0
