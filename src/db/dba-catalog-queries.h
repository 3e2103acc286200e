#pragma once

#include "db/dba-catalog.h"

/* A query for the table's first rows, in the catalog's language; see dba-selection.h. It names the
 * schema only where that is needed. */
char *dba_catalog_dup_rows_query (DbaCatalog *self, const DbaTable *table,
                                  const char *const *columns, guint64 limit);

/* One that counts each value of @column, or NULL where the language has none. */
char *dba_catalog_dup_counts_query (DbaCatalog *self, const DbaTable *table, const char *column);
