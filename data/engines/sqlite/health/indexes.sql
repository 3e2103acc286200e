-- An expression or a condition is known only from the CREATE statement, so all that follows the
-- first parenthesis stands for it. An INTEGER PRIMARY KEY is the table's own order.
WITH listed AS MATERIALIZED (
  SELECT name FROM main.sqlite_schema
  WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
    AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
), definition AS MATERIALIZED (
  SELECT name, substr(sql, instr(sql, '(')) AS tail FROM main.sqlite_schema WHERE type = 'index'
), part AS MATERIALIZED (
  SELECT t.name AS table_name, i.name AS index_name, i."unique", i.origin, i.partial, d.tail,
         c.name, c."desc", c.coll
  FROM listed AS t
  CROSS JOIN pragma_index_list(t.name, 'main') AS i
  CROSS JOIN pragma_index_xinfo(i.name, 'main') AS c
  LEFT JOIN definition AS d ON d.name = i.name
  WHERE c.key
  ORDER BY t.name, i.name, c.seqno
)
SELECT table_name, index_name,
       group_concat(coalesce(name, '(expression)') || iif("desc", ' DESC', ''), ', ') AS columns,
       CASE WHEN origin = 'pk' THEN 'primary' WHEN "unique" THEN 'unique'
            WHEN partial THEN 'partial' ELSE '' END AS kind,
       table_name AS _table_id, group_concat(coalesce(name, ''), char(31)) AS _columns,
       group_concat(coalesce(name, tail) || ' ' || upper(coll), char(31)) AS _keys,
       group_concat(3 * "desc", '') AS _directions, iif(partial, tail, NULL) AS _predicate,
       iif("unique", 'unique', NULL) AS _uniqueness, origin <> 'c' AS _is_pinned,
       1 AS _is_usable, 1 AS _is_ordered, 1 AS _finds_equal
FROM part
GROUP BY table_name, index_name
UNION ALL
SELECT t.name, 'INTEGER PRIMARY KEY', c.name, 'primary', t.name, c.name, c.name || ' BINARY', '0',
       NULL, 'unique', 1, 1, 1, 1
FROM listed AS t
CROSS JOIN pragma_table_info(t.name, 'main') AS c
WHERE c.pk = 1 AND t.name NOT IN (SELECT table_name FROM part WHERE origin = 'pk')
ORDER BY 1, 2
