#pragma once

#include "tools/dba-tool.h"

/* What the tools that find and describe tables share. */

/* Sets its schema, name, kind, comment and row estimate. */
void dba_table_summarize (JsonObject *object, const DbaTable *table);

/* Writes the guesses among @joins, which are of DbaJoin: all, or those from and to @only. */
void dba_likely_joins_describe (DbaCatalog *catalog, GPtrArray *joins, const DbaTable *only,
                                GString *text);

/* Blocks. Counts the tables that a call which succeeded has used, for the search's sake. */
void dba_invocation_note_tables (const DbaInvocation *call);
