-- DDL gives the catalog rows that it touches a new xmin. So do TRUNCATE and REFRESH in pg_class,
-- which therefore goes by its names. What initdb made has an OID below 16384.
WITH own AS (SELECT c.oid, c.relname, c.relnamespace FROM pg_catalog.pg_class AS c
             WHERE c.oid >= 16384 AND c.relpersistence <> 't' AND c.relkind <> 't')
SELECT pg_catalog.concat_ws(' ', pg_catalog.count(*), pg_catalog.sum(mark))
FROM (SELECT pg_catalog.hashtext(pg_catalog.concat_ws(' ', oid, relnamespace, relname)) AS mark
      FROM own
      UNION ALL
      SELECT pg_catalog.hashtext(made::pg_catalog.text)
      FROM (SELECT xmin AS made FROM pg_catalog.pg_attribute
            WHERE attnum > 0 AND attrelid IN (SELECT oid FROM own)
            UNION ALL SELECT xmin FROM pg_catalog.pg_attrdef WHERE adrelid IN (SELECT oid FROM own)
            UNION ALL SELECT xmin FROM pg_catalog.pg_constraint
                      WHERE conrelid IN (SELECT oid FROM own)
            UNION ALL SELECT xmin FROM pg_catalog.pg_rewrite WHERE ev_class IN (SELECT oid FROM own)
            UNION ALL SELECT xmin FROM pg_catalog.pg_description WHERE objoid >= 16384
            UNION ALL SELECT xmin FROM pg_catalog.pg_trigger WHERE NOT tgisinternal
            UNION ALL SELECT xmin FROM pg_catalog.pg_proc WHERE oid >= 16384
            UNION ALL SELECT xmin FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_') AS rows
     ) AS marks
