#pragma once

#include "guard/dba-guard.h"

/* The short texts that a table's first rows hold, as far as the model may see them. */
typedef struct
{
  GHashTable *of_column; /* a column's name -> a GPtrArray of its distinct texts; never changed */
  guint64 n_rows;        /* that were looked at */
} DbaValues;

/* Blocks; any thread. They are read through the guard, once in half an hour. There are none for a
 * masked column, for a view, which may be slow, or where the person approves each read. */
DbaValues *dba_values_load (DbaGuard *guard, DbaCatalog *catalog, const DbaTable *table,
                            GCancellable *cancellable);
void dba_values_unref (DbaValues *self);

/* NULL if there are none. */
GPtrArray *dba_values_get (DbaValues *self, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaValues, dba_values_unref)
