#pragma once

#include "db/dba-analysis.h"

/* Refuses a script that could write, call out or read a secret.
 * Returns: the set of names that it defines. */
GHashTable *dba_flux_check (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error);
