-- Oracle has no action on update.
SELECT k.owner, k.table_name, c.position, c.column_name, k.constraint_name,
       target.owner, target.table_name, target.column_name, NULLIF(k.delete_rule, 'NO ACTION'), NULL
FROM sys.all_constraints k
JOIN sys.all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
JOIN sys.all_cons_columns target
  ON target.owner = k.r_owner AND target.constraint_name = k.r_constraint_name
  AND target.position = c.position
WHERE k.owner = ? AND k.constraint_type = 'R'
ORDER BY k.constraint_name, c.position
