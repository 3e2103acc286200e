-- Full-text, spatial and hash indexes, which the catalog lists like B-trees.
SELECT DISTINCT index_name
FROM information_schema.statistics
WHERE table_schema = ? AND table_name = ? AND index_type <> 'BTREE'
