-- Catalogs age like any table. VACUUM takes a table's TOAST table with it.
SELECT n.nspname AS schema_name, c.relname AS table_name, oldest.age AS transaction_age,
       round(100.0 * oldest.age / 2147483647) AS used_percent,
       CASE WHEN oldest.age >= 1.5e9 THEN 3
            WHEN oldest.age >= 2 * current_setting('autovacuum_freeze_max_age')::bigint THEN 2
       END AS grade_wraparound
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_class AS toast ON toast.oid = c.reltoastrelid
CROSS JOIN LATERAL (SELECT greatest(age(c.relfrozenxid), age(toast.relfrozenxid))) AS oldest (age)
WHERE c.relkind IN ('r', 'm') AND c.relpersistence <> 't' AND c.relfrozenxid::text <> '0'
  AND oldest.age >= 10000000
ORDER BY oldest.age DESC
LIMIT 100
