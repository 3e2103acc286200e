-- The names of the columns of these checks are quoted, to keep them in lower case.
SELECT (SELECT 'Oracle ' || MAX(version) FROM sys.product_component_version
        WHERE product LIKE 'Oracle%') AS "version",
       SYS_CONTEXT('USERENV', 'CON_NAME') AS "container",
       LOWER(SYS_CONTEXT('USERENV', 'DATABASE_ROLE')) AS "role",
       SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AS "_default_schema",
       (SELECT COUNT(*) FROM sys.session_roles WHERE role = 'SELECT_CATALOG_ROLE')
         + (SELECT COUNT(*) FROM sys.session_privs WHERE privilege = 'SELECT ANY DICTIONARY')
         AS "_sees_state"
FROM sys.dual
