-- A key that holds only the start of a column serves no foreign key, so it goes without a name.
SELECT schema_name, table_name, index_name,
       GROUP_CONCAT(CONCAT(signature, IF(is_descending, ' DESC', ''))
                    ORDER BY position SEPARATOR ', ') AS columns,
       LOWER(MAX(method)) AS method,
       CASE WHEN MAX(is_disabled) THEN 'disabled' WHEN MAX(is_ignored) THEN 'ignored'
            WHEN index_name = 'PRIMARY' THEN 'primary' WHEN MAX(is_unique) THEN 'unique' ELSE ''
       END AS kind,
       CONCAT(schema_name, '.', table_name) AS _table_id,
       GROUP_CONCAT(whole_column ORDER BY position SEPARATOR 0x1F) AS _columns,
       GROUP_CONCAT(signature ORDER BY position SEPARATOR 0x1F) AS _keys,
       GROUP_CONCAT(IF(is_descending, '3', '0') ORDER BY position SEPARATOR '') AS _directions,
       IF(MAX(is_unique), 'unique', NULL) AS _uniqueness, index_name = 'PRIMARY' AS _is_pinned,
       NOT MAX(is_disabled OR is_ignored) AS _is_usable, MAX(method) = 'BTREE' AS _is_ordered,
       MAX(method) IN ('BTREE', 'HASH') AS _finds_equal,
       MAX(method) IN ('FULLTEXT', 'SPATIAL', 'VECTOR') AS _is_uncounted,
       IF(VERSION() LIKE '%MariaDB%', 'NOT IGNORED', 'VISIBLE') AS _restore,
       IF(MAX(is_disabled), '', NULL) AS _object,
       IF(MAX(is_disabled), 3, NULL) AS grade_disabled_index,
       IF(MAX(is_ignored), 1, NULL) AS grade_ignored_index
FROM (SELECT table_schema AS schema_name, table_name AS table_name, index_name AS index_name,
             seq_in_index AS position, index_type AS method, non_unique = 0 AS is_unique,
             IF(sub_part IS NULL, COALESCE(column_name, ''), '') AS whole_column,
             CONCAT(COALESCE(column_name, /*!80013 expression, */ index_name),
                    IF(sub_part IS NULL, '', CONCAT('(', sub_part, ')'))) AS signature,
             `collation` <=> 'D' AS is_descending, `comment` <=> 'disabled' AS is_disabled,
             0 /*M!100600 OR ignored = 'YES' */ /*!80000 OR is_visible = 'NO' */ AS is_ignored
      FROM information_schema.statistics
      WHERE table_schema = ?) AS part
GROUP BY schema_name, table_name, CAST(table_name AS BINARY), index_name
ORDER BY 1, 2, 3
