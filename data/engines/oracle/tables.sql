-- A materialized view is also a table of its name. Sizes are as of the last analysis.
SELECT o.owner, o.object_name, 0,
       CASE WHEN o.object_type = 'VIEW' THEN 1 WHEN m.mview_name IS NOT NULL THEN 2
            WHEN x.table_name IS NOT NULL THEN 3 ELSE 0 END,
       c.comments, CASE WHEN v.text_length < 4000 THEN v.text_vc END,
       t.num_rows, t.num_rows * t.avg_row_len, 0
FROM sys.all_objects o
LEFT JOIN sys.all_tables t ON t.owner = o.owner AND t.table_name = o.object_name
LEFT JOIN sys.all_views v ON v.owner = o.owner AND v.view_name = o.object_name
LEFT JOIN sys.all_mviews m ON m.owner = o.owner AND m.mview_name = o.object_name
LEFT JOIN sys.all_external_tables x ON x.owner = o.owner AND x.table_name = o.object_name
LEFT JOIN sys.all_tab_comments c ON c.owner = o.owner AND c.table_name = o.object_name
WHERE o.owner = ? AND o.object_type IN ('TABLE', 'VIEW') AND o.oracle_maintained = 'N'
  AND o.secondary = 'N' AND o.generated = 'N' AND o.object_name NOT LIKE 'BIN$%'
