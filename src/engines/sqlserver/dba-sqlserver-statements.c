#include "engines/sqlserver/dba-sqlserver-statements.h"

#include "db/dba-statements.h"

static const DbaGrammar grammar = {
  .select_modifiers = "ALL DISTINCT",
  .join_modifiers = "NATURAL LEFT RIGHT FULL OUTER INNER CROSS",
  .reserved = "FOR INTO WITH",
};

static const DbaStatementRules rules = {
  .dialect = &dba_dialect_tsql,
  .grammar = &grammar,
  .functions = "guard/sqlserver-functions.txt",
  .writes = TRUE,
};

DbaNode *
dba_sqlserver_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  return dba_statements_parse (&rules, analysis, tokens, error);
}

DbaNode *
dba_sqlserver_parse_view (const char *definition, GError **error)
{
  return dba_statements_parse_view (&rules, definition, error);
}
