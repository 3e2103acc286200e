#pragma once

#include "db/dba-catalog.h"
#include "sql/dba-query-scope.h"
#include "table/dba-result.h"

/* A statement that failed or found nothing, and what its names mean in a catalog. It borrows the
 * catalog and the text. An index is that of a token. */
typedef struct
{
  DbaCatalog *catalog;
  const char *text;
  GArray *tokens;
} DbaSuspect;

/* NULL if it is too long to be worth looking into. */
DbaSuspect *dba_suspect_new (DbaCatalog *catalog, const char *text);
void dba_suspect_free (DbaSuspect *self);

const DbaToken *dba_suspect_get_token (const DbaSuspect *self, guint index);
char *dba_suspect_dup_name (const DbaSuspect *self, guint index);

/* The name before the dot before @index, or NULL. */
char *dba_suspect_dup_qualifier (const DbaSuspect *self, guint index);

/* The text of a string token, or NULL for any other and for one with a prefix such as E. */
char *dba_suspect_dup_literal (const DbaSuspect *self, guint index);

/* NULL for a subquery, a WITH query and a table that is not there. */
const DbaTable *dba_suspect_find_table (const DbaSuspect *self, const DbaQuerySource *source);

/* The tables that the query at @index reads; with a @qualifier, only the one that goes by it. */
GPtrArray *dba_suspect_list_tables (const DbaSuspect *self, guint index, const char *qualifier);

/* The tables that the column at @index could belong to. */
GPtrArray *dba_suspect_list_owners (const DbaSuspect *self, guint index);

/* The column that is named at @index, or NULL. */
const DbaTableColumn *dba_suspect_find_column (const DbaSuspect *self, guint index,
                                               const DbaTable **table);

/* For the literal at @index, the column in "column = literal" or "column IN (...)"; or NULL. */
const DbaTableColumn *dba_suspect_find_compared (const DbaSuspect *self, guint index,
                                                 const DbaTable **table);

/* No rows, or the one row of zeros and NULLs that aggregates give for none. */
gboolean dba_suspect_found_nothing (DbaResult *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSuspect, dba_suspect_free)
