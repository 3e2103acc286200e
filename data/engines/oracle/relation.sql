-- An invisible column has no number. The default of a virtual one is its expression.
SELECT column_name, data_type, hidden_column, virtual_column, data_default
FROM sys.all_tab_cols
WHERE owner = ? AND table_name = ? AND user_generated = 'YES'
ORDER BY column_id NULLS LAST
