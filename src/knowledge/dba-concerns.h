#pragma once

#include "knowledge/dba-joins.h"

/* What the structure alone shows to be worth a second look. */

typedef struct
{
  const char *id; /* a stable word for scripts */
  gboolean is_security;
  const char *title, *reason; /* to be translated */
} DbaConcernKind;

typedef struct
{
  const DbaConcernKind *kind;
  const DbaTable *table;
  GPtrArray *columns;  /* of names; empty if it is about the whole table */
  const DbaJoin *link; /* the reference at fault, or NULL */
} DbaConcern;

/* The weightier first. Ends in a zeroed one. */
const DbaConcernKind *dba_concern_kinds_get_all (void);

/* Returns: (element-type DbaConcern): by table. They borrow from the catalog and from @joins. */
GPtrArray *dba_concerns_find (DbaCatalog *catalog, DbaJoins *joins);
