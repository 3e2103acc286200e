core_sources += files(
  'dba-join-path.c',
  'dba-lesson.c',
  'dba-lessons.c',
  'dba-likely-joins.c',
  'dba-name-words.c',
  'dba-notebook.c',
  'dba-schema-text.c',
  'dba-table-search.c',
  'dba-topic.c',
  'dba-values.c',
)
