-- Argument 0 is the result of a function. What packages hold is left out.
SELECT o.owner, o.object_name, CASE o.object_type WHEN 'PROCEDURE' THEN 1 ELSE 0 END,
       '(' || LISTAGG(CASE WHEN a.position > 0 AND a.argument_name IS NOT NULL
                           THEN a.argument_name || ' ' || a.in_out || ' ' || a.data_type END,
                      ', ' ON OVERFLOW TRUNCATE) WITHIN GROUP (ORDER BY a.position)
         || ')' || MAX(CASE WHEN a.position = 0 THEN ' RETURN ' || a.data_type END),
       NULL, NULL, NULL
FROM sys.all_objects o
LEFT JOIN sys.all_arguments a ON a.object_id = o.object_id AND a.data_level = 0
WHERE o.owner = ? AND o.object_type IN ('FUNCTION', 'PROCEDURE') AND o.oracle_maintained = 'N'
GROUP BY o.owner, o.object_name, o.object_type
