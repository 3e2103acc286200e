#pragma once

#include "knowledge/dba-joins.h"

/* The fewest joins of one column, and at most three, that lead from one of the tables @from to @to.
 * Each is turned so that its target is the table that it adds, and has only its tables and column.
 * Returns: (element-type DbaJoin) (nullable) */
GArray *dba_join_path_find (DbaJoins *joins, GPtrArray *from, const DbaTable *to);

/* "orders.customer_id", as SQL. */
void dba_join_path_append_column (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                  const char *column);
