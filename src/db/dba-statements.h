#pragma once

#include "db/dba-analyzer.h"
#include "sql/dba-parser.h"

/* Which statements and functions the guard lets through, for the dialects that share our parser. */
typedef struct
{
  const DbaDialect *dialect;
  const DbaGrammar *grammar;
  const char *functions; /* a word list in data/ */
  gboolean writes;
} DbaStatementRules;

/* For an analyzer's parse(). */
DbaNode *dba_statements_parse (const DbaStatementRules *rules, DbaAnalysis *analysis,
                               const DbaTokens *tokens, GError **error);

/* The QUERY of a view, from its CREATE statement or from the query alone. */
DbaNode *dba_statements_parse_view (const DbaStatementRules *rules, const char *definition,
                                    GError **error);
