core_sources += files(
  'dba-lesson.c',
  'dba-lessons.c',
  'dba-likely-joins.c',
  'dba-name-words.c',
  'dba-notebook.c',
  'dba-schema-text.c',
  'dba-table-search.c',
)
