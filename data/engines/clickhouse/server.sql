SELECT concat('ClickHouse ', version()), currentDatabase()
