#pragma once

#include "db/dba-analysis.h"

/* The analysis of the dialects with a strict grammar, over a catalog that needs no server. It is
 * described in tests/guard/data/dialects/README.md. */

/* The engines' ids. Ends in NULL. */
extern const char *const dba_test_dialect_ids[];

/* NULL if the statement must not run. */
DbaAnalysis *dba_test_analyze (const char *id, DbaIntent intent, const char *sql, GError **error);

/* The QUERY of that view. */
DbaNode *dba_test_parse_view (const char *id, const char *definition, GError **error);

/* Of any engine. */
const DbaDialect *dba_test_get_dialect (const char *id);
