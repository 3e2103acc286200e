SELECT database, name, 1 AS place, [sorting_key, partition_key][arrayJoin([1, 2]) AS which] AS terms,
       ['sorting key', 'partition key'][which] AS title, 0 AS is_unique, 0 AS is_primary,
       concat(['ORDER BY (', 'PARTITION BY ('][which], terms, ')') AS body
FROM system.tables
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
  AND terms != ''
