SELECT n.nspname AS schema_name, c.relname AS table_name, k.conname AS constraint_name,
       k.conname AS _object, 1 AS grade_invalid_constraint
FROM pg_constraint AS k
JOIN pg_class AS c ON c.oid = k.conrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE NOT k.convalidated AND k.conislocal AND n.nspname !~ '^pg_'
  AND coalesce(to_jsonb(k) ->> 'conenforced', 'true') = 'true'
ORDER BY 1, 2, 3
