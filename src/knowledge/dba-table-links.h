#pragma once

#include "db/dba-catalog.h"

/* One table's reference to another: a foreign key, or a join that the names suggest. */
typedef struct
{
  const DbaTable *table, *target;
  GPtrArray *columns, *target_columns; /* of names */
  const DbaForeignKey *key;            /* NULL for a guess */
} DbaTableLink;

/* All those of a catalog, by either end. Not changed once made, so threads share it. */
typedef struct _DbaTableLinks DbaTableLinks;

DbaTableLinks *dba_table_links_new (DbaCatalog *catalog);
void dba_table_links_free (DbaTableLinks *self);

/* Returns: (element-type DbaTableLink) (transfer none): never NULL; the declared ones first. */
GPtrArray *dba_table_links_get_from (DbaTableLinks *self, const DbaTable *table);
GPtrArray *dba_table_links_get_to (DbaTableLinks *self, const DbaTable *table);

/* Whether @column of @table refers to anything. */
gboolean dba_table_links_use (DbaTableLinks *self, const DbaTable *table, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaTableLinks, dba_table_links_free)
