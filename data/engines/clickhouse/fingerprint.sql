SELECT concat(toString(count()), ' ', toString(sum(cityHash64(database, name, create_table_query))))
FROM system.tables
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
