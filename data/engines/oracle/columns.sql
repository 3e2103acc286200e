-- A default is a LONG, which no function takes and an outer join in the standard form may refuse.
SELECT c.owner, c.table_name, c.column_id, c.column_name,
       c.data_type
         || CASE WHEN c.data_type = 'NUMBER' AND c.data_scale IS NOT NULL
                   THEN '(' || NVL(c.data_precision, 38) || ',' || c.data_scale || ')'
                 WHEN c.char_length > 0 THEN '(' || c.char_length || ')'
                 WHEN c.data_type = 'RAW' THEN '(' || c.data_length || ')' END,
       CASE c.nullable WHEN 'Y' THEN 1 ELSE 0 END,
       CASE WHEN c.virtual_column = 'YES' OR c.identity_column = 'YES' THEN 1 ELSE 0 END,
       c.data_default, note.comments, 0
FROM sys.all_tab_cols c, sys.all_col_comments note
WHERE c.owner = ? AND c.hidden_column = 'NO' AND note.owner (+) = c.owner
  AND note.table_name (+) = c.table_name AND note.column_name (+) = c.column_name
ORDER BY c.table_name, c.column_id
