SELECT 'Oracle ' || MAX(version), SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')
FROM sys.product_component_version
WHERE product LIKE 'Oracle%'
