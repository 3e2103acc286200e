#pragma once

#include "db/dba-engine.h"
#include "table/dba-value-type.h"

/* Rows on their way into a table that exists. It owns nothing. */
typedef struct
{
  DbaSession *session; /* a writer's; the caller commits it */
  const DbaDialect *dialect;
  const char *schema; /* or NULL for the default one */
  const char *name;
  const char *target; /* as SQL: the table, and its columns in parentheses */
  gboolean is_new;    /* so the rows have all of its columns, in order */
  guint n_columns;
  const DbaValueType *types;
  GCancellable *cancellable;

  /* After a failure, the row at fault where load() can tell, counted from 1; otherwise 0. */
  guint64 bad_row;

  const DbaCell *(*next) (gpointer source, GError **error);
  gpointer source;
} DbaLoad;

/* Lends the next row, spelled as DbaValueType says. NULL is the end, or a failure if @error is set,
 * which is how cancelling shows too. */
static inline const DbaCell *
dba_load_next (DbaLoad *self, GError **error)
{
  return self->next (self->source, error);
}

struct _DbaImporter
{
  /* For CREATE TABLE. A type that is NULL is stored as text. */
  const char *type_names[DBA_N_VALUE_TYPES];

  const char *fine_timestamp; /* where the plain one has whole seconds; or NULL */

  /* Unless 0, a decimal's type is followed by this and its scale, as in DECIMAL(38, 2). Numbers
   * that do not fit these are stored as text. */
  guint max_precision;
  guint max_scale;
  gboolean decimals_are_doubles;

  /* Types that take bytes or a number, and would store the characters of text; NULL-terminated. */
  const char *const *raw_types;

  guint max_name_bytes;      /* of a column; 0 for any */
  const char *table_options; /* follow the columns in CREATE TABLE; or NULL */
  gboolean create_commits;   /* so a new table is dropped after a failure */

  /* Blocks, with no time limit. It must fail rather than skip a row or cut a value. */
  gboolean (*load) (DbaLoad *load, GError **error);
};

/* Runs a statement that gives no rows in the load's session. */
gboolean dba_load_run (DbaLoad *self, const char *sql, GError **error);
