-- InnoDB keeps a few extents free in every large table, and for a table in a shared tablespace it
-- gives the free space of the whole.
SELECT table_schema AS schema_name, table_name AS table_name, engine AS engine,
       size AS size_bytes, data_free AS free_bytes, ROUND(100 * data_free / size) AS free_percent,
       IF(data_free >= 0.5 * size AND data_free >= IF(engine = 'InnoDB', 8, 1) * 1048576,
          IF(data_free >= 100e6, 2, 1), NULL) AS grade_table_bloat
FROM (SELECT table_schema, table_name, engine, data_free,
             data_length + index_length + IF(engine = 'InnoDB', data_free, 0) AS size
      FROM information_schema.tables
      WHERE table_schema = ? AND data_free > 0
        AND (engine IN ('MyISAM', 'Aria')
             OR (engine = 'InnoDB' AND @@innodb_file_per_table
                 AND create_options NOT LIKE '%partitioned%'))) AS t
ORDER BY data_free DESC
