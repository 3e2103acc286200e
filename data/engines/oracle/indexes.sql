-- An expression, and a descending key, is a hidden column with a made-up name.
SELECT i.table_owner, i.table_name, c.column_position,
       CASE WHEN c.column_name LIKE 'SYS_NC%$' THEN '(expression)' ELSE c.column_name END,
       i.index_name, CASE WHEN i.uniqueness = 'UNIQUE' OR k.owner IS NOT NULL THEN 1 ELSE 0 END,
       CASE WHEN k.owner IS NOT NULL THEN 1 ELSE 0 END, NULL
FROM sys.all_indexes i
JOIN sys.all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
LEFT JOIN sys.all_constraints k
  ON k.owner = i.table_owner AND k.table_name = i.table_name AND k.index_name = i.index_name
  AND k.constraint_type = 'P'
WHERE i.table_owner = ?
ORDER BY i.table_name, i.owner, i.index_name, c.column_position
