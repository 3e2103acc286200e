#pragma once

#include "db/dba-analyzer.h"

/* What the guard lets through in T-SQL. */
DbaNode *dba_sqlserver_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

/* The QUERY of a view, from its CREATE statement or from the query alone. */
DbaNode *dba_sqlserver_parse_view (const char *definition, GError **error);
