-- DDL gives the catalog rows that it touches a new xmin. So do TRUNCATE and REFRESH in pg_class,
-- which therefore goes by its names. What initdb made has an OID below 16384.
WITH passing AS (SELECT oid FROM pg_catalog.pg_class WHERE relpersistence = 't')
SELECT pg_catalog.concat_ws(' ', pg_catalog.count(*), pg_catalog.sum(mark))
FROM (SELECT pg_catalog.hashname(relname) # oid::int # pg_catalog.hashoid(relnamespace) AS mark
      FROM pg_catalog.pg_class WHERE oid >= 16384 AND relpersistence <> 't' AND relkind <> 't'
      UNION ALL
      SELECT pg_catalog.hashtext(made::pg_catalog.text)
      FROM (SELECT xmin AS made FROM pg_catalog.pg_attribute
            WHERE attnum > 0 AND attrelid >= 16384 AND attrelid NOT IN (TABLE passing)
            UNION ALL SELECT xmin FROM pg_catalog.pg_attrdef WHERE adrelid NOT IN (TABLE passing)
            UNION ALL SELECT xmin FROM pg_catalog.pg_constraint
                      WHERE conrelid NOT IN (TABLE passing)
            UNION ALL SELECT xmin FROM pg_catalog.pg_rewrite WHERE ev_class NOT IN (TABLE passing)
            UNION ALL SELECT xmin FROM pg_catalog.pg_description WHERE objoid >= 16384
            UNION ALL SELECT xmin FROM pg_catalog.pg_trigger WHERE NOT tgisinternal
            UNION ALL SELECT xmin FROM pg_catalog.pg_proc WHERE oid >= 16384
            UNION ALL SELECT xmin FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_') AS rows
     ) AS marks
