SELECT table_owner, trigger_name, 2, trigger_type || ' ON ' || triggering_event, table_name,
       trigger_body, NULL
FROM sys.all_triggers
WHERE table_owner = ? AND table_name IS NOT NULL AND trigger_name NOT LIKE 'BIN$%'
