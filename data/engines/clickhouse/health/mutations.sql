SELECT database AS schema_name, table AS table_name, mutation_id AS _object, parts_to_do,
       now() - create_time AS age_seconds,
       if(age_seconds >= 3600, 2, NULL) AS grade_stuck_mutation
FROM system.mutations
WHERE NOT is_done AND (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
ORDER BY age_seconds DESC
