SELECT database, name, 0 AS id,
       multiIf(engine = 'MaterializedView', 2, engine LIKE '%View', 1,
               match(engine, 'MergeTree|^(Tiny|Stripe)?Log$|^(Memory|Set|Join)$'), 0, 3) AS kind,
       '' AS remark, if(engine LIKE '%View', create_table_query, '') AS body,
       -1 AS n_rows, -1 AS n_bytes, 1 AS cannot_roll_back
FROM system.tables
WHERE (database = currentDatabase()
       OR (currentDatabase() = 'default'
           AND database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')))
  AND name NOT LIKE '.inner%' AND NOT is_temporary
