-- What has this name: "partitioned", "abandoned" for an invalid index that nobody is building, or
-- "other".
SELECT CASE WHEN c.relkind = 'p' THEN 'partitioned'
            WHEN NOT i.indisvalid
                 AND c.oid NOT IN (SELECT index_relid FROM pg_catalog.pg_stat_progress_create_index
                                   WHERE datname = pg_catalog.current_database()
                                     AND index_relid IS NOT NULL)
              THEN 'abandoned'
            ELSE 'other' END
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_index AS i ON i.indexrelid = c.oid
WHERE n.nspname = $1 AND c.relname = $2
