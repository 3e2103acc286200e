#pragma once

#include "db/dba-catalog.h"
#include "guard/dba-policy.h"

/* Changes to a policy's scope, a table or a schema at a time. None of them blocks. Entries about
 * other schemas stay as they are, and a scope that loses its last table reaches nothing. */

/* Sets a scope that still has every schema of @catalog, or takes the scope away. */
void dba_scope_set_limited (DbaPolicy *policy, DbaCatalog *catalog, gboolean limited);

/* A whole schema includes the tables that are created later. */
void dba_scope_set_schema (DbaPolicy *policy, DbaCatalog *catalog, const char *schema,
                           gboolean listed);
void dba_scope_set_table (DbaPolicy *policy, DbaCatalog *catalog, const DbaTable *table,
                          gboolean listed);
