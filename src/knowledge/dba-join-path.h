#pragma once

#include "knowledge/dba-likely-joins.h"

/* The declared keys of one column, and then the guessed ones.
 * Returns: (element-type DbaLikelyJoin) */
GArray *dba_join_path_list_joins (DbaCatalog *catalog);

/* The fewest of @joins, and at most three, that lead from one of the tables @from to @to. Each is
 * turned so that its target is the table that it adds.
 * Returns: (element-type DbaLikelyJoin) (nullable) */
GArray *dba_join_path_find (GArray *joins, GPtrArray *from, const DbaTable *to);

/* "orders.customer_id", as SQL. */
void dba_join_path_append_column (GString *out, DbaCatalog *catalog, const DbaTable *table,
                                  const char *column);
