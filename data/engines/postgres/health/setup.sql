-- With this path the checks need not qualify names, and nothing of a user's can stand in for one.
SELECT pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('lock_timeout', '1s', true),
       pg_catalog.set_config('jit', 'off', true)
