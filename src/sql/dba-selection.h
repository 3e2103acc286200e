#pragma once

#include "sql/dba-dialect.h"

/* A table's rows, asked for in no particular language. */
struct _DbaSelection
{
  const char *schema; /* or NULL */
  const char *table;
  const char *const *columns; /* ends in NULL; NULL for all */
  guint64 limit;              /* 0 for all */
};

/* The query. Its result has the named columns, but outside SQL maybe others too, in any order, and
 * without one that has no value. It may give more than the limit: the reader must keep to that. */
char *dba_selection_dup_query (const DbaSelection *self, const DbaDialect *dialect);

/* The query that counts the rows for each value of its one column, the commonest first. NULL where
 * the language has none. */
char *dba_selection_dup_counts_query (const DbaSelection *self, const DbaDialect *dialect);

/* "SELECT @rest", limited to @limit rows in the way of a dialect of SQL. */
char *dba_sql_select_first (const DbaDialect *dialect, guint64 limit, const char *rest, ...)
    G_GNUC_PRINTF (3, 4);
