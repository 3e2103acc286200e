SELECT name, CAST(value_in_use AS nvarchar(128))
FROM sys.configurations
WHERE name IN ('cost threshold for parallelism', 'max degree of parallelism',
               'max server memory (MB)', 'user connections')
