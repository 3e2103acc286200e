-- The columns of one table that an index can hold whole, without those made for few values.
SELECT column_name
FROM information_schema.columns
WHERE table_schema = ? AND table_name = ?
  AND (data_type IN ('smallint', 'mediumint', 'int', 'bigint', 'decimal', 'float', 'double', 'date',
                     'datetime', 'timestamp', 'time', 'uuid', 'inet6')
       OR (data_type IN ('char', 'varchar', 'binary', 'varbinary')
           AND character_octet_length <= 3072))
