SELECT k.owner AS "schema_name", k.table_name AS "table_name",
       LISTAGG(c.column_name, ', ') WITHIN GROUP (ORDER BY c.position) AS "columns",
       k.r_owner AS "_target_schema", MAX(target.table_name) AS "target_table",
       CAST(NULL AS VARCHAR2(128)) AS "index_name", k.owner || '.' || k.table_name AS "_table_id",
       LISTAGG(c.column_name, CHR(31)) WITHIN GROUP (ORDER BY c.position) AS "_columns",
       MAX(t.num_rows) AS "table_rows"
FROM sys.all_constraints k
JOIN sys.all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
JOIN sys.all_tables t ON t.owner = k.owner AND t.table_name = k.table_name
LEFT JOIN sys.all_constraints target
  ON target.owner = k.r_owner AND target.constraint_name = k.r_constraint_name
WHERE k.owner = ? AND k.constraint_type = 'R'
GROUP BY k.owner, k.table_name, k.constraint_name, k.r_owner
ORDER BY MAX(t.num_rows) DESC NULLS LAST, k.table_name
