-- An address without a database lands in "default", and from there every database is listed.
SELECT name AS database
FROM system.databases
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
