WITH part AS MATERIALIZED (
  SELECT t.name AS table_name, k.id, k."from" AS name, k."table" AS target
  FROM main.sqlite_schema AS t
  CROSS JOIN pragma_foreign_key_list(t.name, 'main') AS k
  WHERE t.type = 'table' AND t.rootpage > 0
  ORDER BY t.name, k.id, k.seq
), listed AS MATERIALIZED (
  SELECT name, lower(name) AS folded FROM main.sqlite_schema WHERE type = 'table'
)
SELECT table_name, group_concat(part.name, ', ') AS columns,
       coalesce(listed.name, target) AS target_table, CAST(NULL AS text) AS index_name,
       table_name AS _table_id, group_concat(part.name, char(31)) AS _columns
FROM part
LEFT JOIN listed ON listed.folded = lower(target)
GROUP BY table_name, id
ORDER BY 1, 2
