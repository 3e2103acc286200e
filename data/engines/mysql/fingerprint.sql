-- The server keeps no version of a schema. A new index or key shows only in its table's time of
-- creation, which is to the second.
SELECT CONCAT_WS(' ', COUNT(*), SUM(mark))
FROM (SELECT CRC32(CONCAT_WS(' ', table_name, create_time, table_comment)) AS mark
      FROM information_schema.tables WHERE table_schema = ?
      UNION ALL
      SELECT CRC32(CONCAT_WS(' ', table_name, column_name, ordinal_position, column_type,
                             is_nullable, column_key, column_default, column_comment))
      FROM information_schema.columns WHERE table_schema = ?
      UNION ALL
      SELECT CRC32(CONCAT_WS(' ', routine_name, last_altered))
      FROM information_schema.routines WHERE routine_schema = ?) AS marks
