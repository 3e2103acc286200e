SELECT "table" AS table_name, parent AS target_table, count(*) AS orphaned_rows,
       parent AS _object, 2 AS grade_orphaned_rows
FROM pragma_foreign_key_check
GROUP BY 1, 2
ORDER BY 3 DESC
