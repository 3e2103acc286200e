-- As of each table's last analysis. The primary key holds the rows.
SELECT database_name AS schema_name,
       SUBSTRING_INDEX(SUBSTRING_INDEX(table_name, '#P#', 1), '#p#', 1) AS table_name, index_name,
       SUM(IF(stat_name = 'size', stat_value, 0)) * @@innodb_page_size AS size_bytes,
       SUM(IF(stat_name = 'n_leaf_pages', stat_value, 0)) * @@innodb_page_size AS leaf_bytes
FROM mysql.innodb_index_stats
WHERE database_name = ?
GROUP BY 1, 2, 3
ORDER BY size_bytes DESC, 2, 3
