#pragma once

#include "db/dba-catalog.h"

/* A sum or an average that a join can feed the same row more than once. */
typedef struct
{
  char *call;   /* as it is written, such as "SUM(o.total)" */
  char *summed; /* the table or alias whose rows repeat */
  char *many;   /* the table that repeats them */
} DbaFanOut;

/* The first in @sql, judged from keys that are declared or that names suggest. NULL if there is
 * none, or no evidence either way. */
DbaFanOut *dba_fan_out_find (DbaCatalog *catalog, const char *sql);
void dba_fan_out_free (DbaFanOut *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaFanOut, dba_fan_out_free)
