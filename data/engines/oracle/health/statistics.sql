-- Statistics that are locked were meant to stay as they are. DBMS_STATS takes names as text.
SELECT s.owner AS "schema_name", s.table_name AS "table_name", s.num_rows AS "table_rows",
       m.inserts + m.updates + m.deletes AS "changed_rows",
       ROUND((SYSDATE - s.last_analyzed) * 86400) AS "since_analysis_seconds",
       '''"' || REPLACE(s.owner, '''', '''''') || '"'', ''"'
         || REPLACE(s.table_name, '''', '''''') || '"''' AS "_arguments",
       CASE WHEN s.last_analyzed IS NULL THEN 1 END AS "grade_no_statistics",
       CASE WHEN s.stale_stats = 'YES' AND m.inserts + m.updates + m.deletes >= 10000 THEN 1 END
         AS "grade_stale_statistics"
FROM sys.all_tab_statistics s
JOIN sys.all_tables t ON t.owner = s.owner AND t.table_name = s.table_name
LEFT JOIN sys.all_tab_modifications m
  ON m.table_owner = s.owner AND m.table_name = s.table_name AND m.partition_name IS NULL
WHERE s.owner = ? AND s.object_type = 'TABLE' AND s.stattype_locked IS NULL AND t.temporary = 'N'
  AND t.secondary = 'N' AND t.dropped = 'NO'
ORDER BY s.num_rows DESC NULLS FIRST
