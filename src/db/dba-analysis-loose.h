#pragma once

#include "db/dba-analyzer.h"

/* For analyzers of languages whose tables have no fixed columns. Their parse() asks the server for
 * the tables in question, opens each, and gives an empty outline; trace_column() does the rest. The
 * analysis's default_schema must be set, and is empty where there is none. */

/* Their describe(). */
DbaRelation *dba_loose_describe (DbaAnalysis *analysis, const char *schema, const char *name,
                                 GError **error);

/* Holds a table against the scope. If the statement reaches it through @pattern, a refusal names
 * that and not the table. */
gboolean dba_loose_open (DbaAnalysis *analysis, const char *schema, const char *name,
                         const char *pattern, GError **error);

/* Adds to @origins a field of an open table, which need not have it; or for NULL all that it has.
 */
void dba_loose_trace (DbaAnalysis *analysis, const DbaTable *table, const char *field,
                      GHashTable *origins);

/* By exact name, or NULL. */
const DbaTableColumn *dba_loose_find_column (const DbaTable *table, const char *name);

/* These return FALSE, and suggest the nearest names: of @others those in scope, and of the columns
 * of @tables. */
gboolean dba_loose_fail_table (DbaAnalysis *analysis, const char *schema, const char *name,
                               GPtrArray *others, GError **error);
gboolean dba_loose_fail_field (const char *name, GPtrArray *tables, GError **error);
