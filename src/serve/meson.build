core_sources += files(
  'dba-caller.c',
  'dba-mcp-answer.c',
  'dba-mcp-lender.c',
  'dba-mcp-stdio.c',
  'dba-rest-ask.c',
  'dba-rest-exchange.c',
  'dba-rest-link.c',
  'dba-rest-lists.c',
  'dba-rest-server.c',
  'dba-tool-json.c',
  'dba-unattended.c',
)
