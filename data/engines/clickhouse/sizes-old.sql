SELECT database, table, sum(rows), sum(bytes_on_disk), '' AS remark
FROM system.parts
WHERE active
GROUP BY database, table
