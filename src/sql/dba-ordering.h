#pragma once

#include "sql/dba-dialect.h"

/* What a query promises of the order of its rows, as opposed to a subquery's or a window's. */
typedef struct
{
  char *keys;        /* what follows ORDER BY, or NULL */
  GArray *columns;   /* of guint: each key's column of the result; NULL unless all are there */
  char *first_key;   /* without its direction, or NULL */
  gboolean descends; /* by the first key */
  guint64 limit;     /* G_MAXUINT64 without one; 0 if it is not a plain number */
  gboolean skips;    /* rows at the start, by an offset */
} DbaOrdering;

/* @names are those of the result's columns. */
DbaOrdering *dba_ordering_new (const DbaDialect *dialect, const char *sql,
                               const char *const *names);
void dba_ordering_free (DbaOrdering *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaOrdering, dba_ordering_free)
