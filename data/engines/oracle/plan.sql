SELECT p.id, p.parent_id, p.operation, p.options, p.object_owner, p.object_name, p.object_alias,
       (SELECT i.table_name FROM sys.all_indexes i
        WHERE i.owner = p.object_owner AND i.index_name = p.object_name),
       p.access_predicates, p.filter_predicates, p.cost, p.cardinality, p.bytes, p.temp_space,
       p.partition_start, p.partition_stop, p.projection
FROM plan_table p
WHERE p.statement_id = 'dbagent'
ORDER BY p.id
