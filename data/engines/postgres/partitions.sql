-- The partitions that an index on this table would reach, each as its schema, byte 31 and its name.
SELECT pg_catalog.concat(pn.nspname, pg_catalog.chr(31), p.relname)
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
CROSS JOIN LATERAL pg_catalog.pg_partition_tree(c.oid) AS tree
JOIN pg_catalog.pg_class AS p ON p.oid = tree.relid
JOIN pg_catalog.pg_namespace AS pn ON pn.oid = p.relnamespace
WHERE n.nspname = $1 AND c.relname = $2 AND c.relkind = 'p' AND tree.isleaf
