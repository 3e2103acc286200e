#pragma once

#include "db/dba-catalog.h"

/* One table's reference to another: a foreign key, or a join that the names suggest. */
typedef struct
{
  const DbaTable *table, *target;
  const char *column, *target_column;  /* NULL for a key of several columns */
  GPtrArray *columns, *target_columns; /* of names */
  const DbaForeignKey *key;            /* NULL for a guess */
} DbaJoin;

/* All those of a catalog. Not changed once made, so threads share it. Every list is of DbaJoin, and
 * has the declared ones first. */
typedef struct _DbaJoins DbaJoins;

DbaJoins *dba_joins_new (DbaCatalog *catalog);
DbaJoins *dba_joins_ref (DbaJoins *self);
void dba_joins_unref (DbaJoins *self);

GPtrArray *dba_joins_get_all (DbaJoins *self);
GPtrArray *dba_joins_get_from (DbaJoins *self, const DbaTable *table);
GPtrArray *dba_joins_get_to (DbaJoins *self, const DbaTable *table);

/* Whether @column of @table refers to anything. */
gboolean dba_joins_use (DbaJoins *self, const DbaTable *table, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaJoins, dba_joins_unref)
