#pragma once

#include "db/dba-analyzer.h"

/* What the guard lets through in GoogleSQL. */
DbaNode *dba_bigquery_parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);

/* The QUERY of a view, from its CREATE statement or from the query alone. */
DbaNode *dba_bigquery_parse_view (const char *definition, GError **error);
