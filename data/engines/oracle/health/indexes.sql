-- An expression, and a descending key, is a hidden column that equal ones share. Only a plain
-- B-tree that backs no constraint is ever called needless.
SELECT i.table_owner AS "schema_name", i.table_name AS "table_name", i.index_name AS "index_name",
       keyed.shown AS "columns", LOWER(i.index_type) AS "method",
       CASE WHEN i.status = 'UNUSABLE' THEN 'unusable'
            WHEN i.visibility = 'INVISIBLE' THEN 'invisible'
            WHEN i.uniqueness = 'UNIQUE' THEN 'unique' END AS "kind",
       i.owner AS "_index_schema", i.table_owner || '.' || i.table_name AS "_table_id",
       keyed.names AS "_columns", keyed.names AS "_keys", keyed.directions AS "_directions",
       CASE WHEN i.uniqueness = 'UNIQUE' THEN 'unique' END AS "_uniqueness",
       CASE WHEN i.index_type <> 'NORMAL' OR i.partitioned = 'YES'
                 OR EXISTS (SELECT 1 FROM sys.all_constraints k
                            WHERE k.owner = i.table_owner AND k.index_name = i.index_name)
            THEN 1 ELSE 0 END AS "_is_pinned",
       CASE WHEN i.status = 'UNUSABLE' OR i.visibility = 'INVISIBLE' THEN 0 ELSE 1 END
         AS "_is_usable",
       CASE WHEN i.index_type LIKE '%DOMAIN' THEN 0 ELSE 1 END AS "_is_ordered",
       CASE WHEN i.index_type LIKE '%DOMAIN' THEN 0 ELSE 1 END AS "_finds_equal",
       CASE WHEN i.status = 'UNUSABLE' THEN 3 END AS "grade_unusable_index",
       CASE WHEN i.visibility = 'INVISIBLE' THEN 1 END AS "grade_ignored_index"
FROM sys.all_indexes i
JOIN (SELECT index_owner, index_name,
             LISTAGG(column_name, ', ') WITHIN GROUP (ORDER BY column_position) AS shown,
             LISTAGG(column_name, CHR(31)) WITHIN GROUP (ORDER BY column_position) AS names,
             LISTAGG(CASE descend WHEN 'DESC' THEN '3' ELSE '0' END)
               WITHIN GROUP (ORDER BY column_position) AS directions
      FROM sys.all_ind_columns
      WHERE table_owner = ?
      GROUP BY index_owner, index_name) keyed
  ON keyed.index_owner = i.owner AND keyed.index_name = i.index_name
WHERE i.table_owner = ? AND i.secondary = 'N' AND i.table_name NOT LIKE 'BIN$%'
ORDER BY i.table_name, i.index_name
