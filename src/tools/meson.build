core_sources += files(
  'dba-mend.c',
  'dba-plan-tools.c',
  'dba-reading-text.c',
  'dba-relation-tools.c',
  'dba-repair.c',
  'dba-row-tools.c',
  'dba-suspect.c',
  'dba-table-tools.c',
  'dba-tool-arguments.c',
  'dba-tool-result.c',
  'dba-tool.c',
  'dba-tools.c',
)
