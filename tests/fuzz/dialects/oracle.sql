SELECT PRIOR id, {fn abs(1)}, q'[a]', max(name) KEEP (DENSE_RANK LAST ORDER BY id) FROM customers, JSON_TABLE(name, '$' COLUMNS (a PATH '$')) WHERE id (+) = 1 CONNECT BY LEVEL < 2
