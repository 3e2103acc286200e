#pragma once

#include "sql/dba-tokens.h"

/* One from(), narrowed by the filters that directly follow it. */
typedef struct
{
  char *bucket;
  GPtrArray *measurements; /* of names; NULL for all */
  GPtrArray *fields;       /* likewise */
  GPtrArray *tables;       /* of DbaTable, for the analyzer to fill */
} DbaFluxSource;

/* What a script reads, and how values get from one column to another. Order is ignored: a move
 * counts wherever in the script it is. */
typedef struct
{
  GPtrArray *sources;
  GHashTable *moves;  /* a column's name -> the set of names that it may be made from */
  gboolean moves_any; /* any column may hold any value */
} DbaFluxFlow;

/* For a script that has passed dba_flux_check(), which gives @defined. Refuses a pivot that could
 * turn values into the names of columns, where no mask reaches. */
DbaFluxFlow *dba_flux_flow_new (const DbaTokens *tokens, GHashTable *defined, GError **error);
void dba_flux_flow_free (DbaFluxFlow *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaFluxFlow, dba_flux_flow_free)
