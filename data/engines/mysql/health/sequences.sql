-- The server refuses to change the type of a column that a foreign key leads to.
SELECT schema_name, table_name, column_name, reached, maximum,
       ROUND(100 * reached / maximum, 1) AS used_percent,
       CONCAT('bigint', IF(is_unsigned, ' unsigned', '')) AS _wider_type,
       IF((CAST(table_name AS BINARY), CAST(LOWER(column_name) AS BINARY)) IN (
            SELECT CAST(k.referenced_table_name AS BINARY),
                   CAST(LOWER(k.referenced_column_name) AS BINARY)
            FROM information_schema.key_column_usage AS k
            WHERE k.table_schema = ? AND k.referenced_table_schema = k.table_schema), 1, NULL)
         AS _is_held,
       CASE WHEN reached >= 0.9 * maximum THEN 3 WHEN reached >= 0.75 * maximum THEN 2 END
         AS grade_sequence_limit
FROM (SELECT t.table_schema AS schema_name, t.table_name AS table_name, c.column_name,
             t.auto_increment - 1 AS reached, c.is_unsigned,
             (1 << (8 * FIELD(c.data_type, 'tinyint', 'smallint', 'mediumint', 'int') - 1
                    + c.is_unsigned)) - 1 AS maximum
      FROM information_schema.tables AS t
      JOIN (SELECT DISTINCT CAST(table_name AS BINARY) AS name, column_name AS column_name,
                   CAST(data_type AS CHAR(16)) AS data_type,
                   column_type LIKE '%unsigned%' AS is_unsigned
            FROM information_schema.columns
            WHERE table_schema = ? AND extra LIKE '%auto_increment%'
              AND data_type IN ('tinyint', 'smallint', 'mediumint', 'int')) AS c
        ON c.name = CAST(t.table_name AS BINARY)
      WHERE t.table_schema = ? AND t.auto_increment > 1) AS counter
ORDER BY reached / maximum DESC
