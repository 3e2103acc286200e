core_sources += files(
  'dba-deadline.c',
  'dba-error.c',
  'dba-event-stream.c',
  'dba-files.c',
  'dba-http.c',
  'dba-json-span.c',
  'dba-json.c',
  'dba-markdown.c',
  'dba-secrets.c',
  'dba-spelling.c',
  'dba-store.c',
  'dba-task.c',
)
