#pragma once

#include "db/dba-catalog.h"
#include "knowledge/dba-schema-cache.h"

/* Which tables the agent has used most of late. These block, on any thread. */

/* Counts one use of each of @tables, which are of DbaTable. */
void dba_hot_tables_note (DbaSchemaCache *cache, GPtrArray *tables, GCancellable *cancellable);

/* Returns: from each DbaTable of @catalog that has been used to its heat, a positive double. */
GHashTable *dba_hot_tables_load (DbaSchemaCache *cache, DbaCatalog *catalog,
                                 GCancellable *cancellable);
