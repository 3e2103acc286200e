-- Undo and temporary space is reused, so it is no fault for it to be full.
SELECT m.tablespace_name AS "tablespace", m.used_space * t.block_size AS "used_bytes",
       m.tablespace_size * t.block_size AS "limit_bytes",
       ROUND(m.used_percent, 1) AS "used_percent", m.tablespace_name AS "_object",
       CASE WHEN t.contents = 'PERMANENT' AND t.status = 'ONLINE' AND m.used_percent >= 85
            THEN CASE WHEN m.used_percent >= 95 THEN 3 ELSE 2 END
       END AS "grade_full_tablespace"
FROM sys.dba_tablespace_usage_metrics m
JOIN sys.dba_tablespaces t ON t.tablespace_name = m.tablespace_name
ORDER BY m.used_percent DESC
