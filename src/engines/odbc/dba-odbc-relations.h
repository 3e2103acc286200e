#pragma once

#include "db/dba-analyzer.h"

/* What the describe() of each engine on ODBC needs. */

/* Sets the error for a name that is nothing, as the engine with that @code would. */
void dba_odbc_fail_no_table (const char *schema, const char *name, const char *code,
                             GError **error);

/* For a view whose text cannot be had or followed, once it has its columns. Any of them may pass a
 * masked column on under another name, so all are masked; and a scope refuses it. */
void dba_odbc_mark_opaque (DbaRelation *view);

/* Blocks. Whether @schema has a table, view or synonym of that name. */
typedef gboolean (*DbaOdbcHasFunc) (DbaAnalysis *analysis, const char *schema, const char *name,
                                    GError **error);

/* A bare name in a view means a table of the view's own schema, or else of @fallback, whatever the
 * session's schema is. Writes that into its definition. */
gboolean dba_odbc_qualify_view (DbaAnalysis *analysis, DbaRelation *view, DbaOdbcHasFunc has,
                                const char *fallback, GError **error);
