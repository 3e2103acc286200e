-- Reading a sequence holds a lock until the end, and the server's table of locks is finite; so only
-- those that can run out are read, the busiest first. A column that a view, a policy or a trigger
-- names cannot be widened by one statement.
WITH locked AS (SELECT relation FROM pg_locks
                WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL),
narrow AS MATERIALIZED (
  SELECT s.seqrelid, s.seqmin, n.nspname, x.relname, t.relname AS table_name, a.attname,
         CASE WHEN type.maximum IS NOT NULL THEN a.attname END AS narrow_column,
         type.maximum IS NOT NULL AND EXISTS (
           SELECT FROM pg_depend AS other
           WHERE other.refclassid = 'pg_class'::regclass AND other.refobjid = t.oid
             AND other.refobjsubid = a.attnum
             AND other.classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass,
                                   'pg_trigger'::regclass)) AS is_held,
         least(s.seqmax, type.maximum) AS maximum
  FROM pg_sequence AS s
  JOIN pg_class AS x ON x.oid = s.seqrelid
  JOIN pg_namespace AS n ON n.oid = x.relnamespace
  LEFT JOIN pg_depend AS d ON d.objid = s.seqrelid AND d.classid = 'pg_class'::regclass
    AND d.refclassid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
  LEFT JOIN pg_class AS t ON t.oid = d.refobjid
  LEFT JOIN pg_attribute AS a ON a.attrelid = t.oid AND a.attnum = d.refobjsubid
  CROSS JOIN LATERAL (SELECT CASE a.atttypid WHEN 'int2'::regtype THEN 32767
                                             WHEN 'int4'::regtype THEN 2147483647 END)
    AS type (maximum)
  WHERE s.seqincrement > 0 AND NOT s.seqcycle AND x.relpersistence = 'p'
    AND least(s.seqmax, type.maximum) < 1e15 AND s.seqrelid NOT IN (TABLE locked)
    AND has_sequence_privilege(s.seqrelid, 'SELECT, USAGE')
  ORDER BY pg_stat_get_tuples_inserted(t.oid) + t.reltuples DESC
  LIMIT 1000
), counted AS MATERIALIZED (
  SELECT *, pg_sequence_last_value(seqrelid) AS reached FROM narrow
)
SELECT nspname AS schema_name, table_name, attname AS column_name, relname AS sequence_name,
       reached, maximum, round(100 * used, 1) AS used_percent, narrow_column AS _narrow_column,
       relname AS _object, CASE WHEN is_held THEN 1 END AS _is_held,
       CASE WHEN used >= 0.9 THEN 3 WHEN used >= 0.75 THEN 2 END AS grade_sequence_limit
FROM counted,
     LATERAL (SELECT (reached::numeric - seqmin + 1) / greatest(maximum::numeric - seqmin + 1, 1))
       AS share (used)
WHERE reached IS NOT NULL
ORDER BY used DESC
