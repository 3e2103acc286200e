#pragma once

#include "guard/dba-guard.h"

/* Keeps a widget supplied with a database's catalog, read off the main loop. Dropping it cancels
 * the reading. Main thread only.
 *
 *   "marks-changed"     a reading has ended: the scope or the masked columns may differ
 *   "catalog-changed"   after that, if the catalog is a new one
 *   "failed" (GError) */
#define DBA_TYPE_CATALOG_LOADER (dba_catalog_loader_get_type ())
G_DECLARE_FINAL_TYPE (DbaCatalogLoader, dba_catalog_loader, DBA, CATALOG_LOADER, GObject)

DbaCatalogLoader *dba_catalog_loader_new (DbaGuard *guard);
void dba_catalog_loader_refresh (DbaCatalogLoader *self);

/* NULL until it has been read. */
DbaCatalog *dba_catalog_loader_get_catalog (DbaCatalogLoader *self);

/* The agent's part of it, or NULL if no scope is set. */
DbaCatalog *dba_catalog_loader_get_scope (DbaCatalogLoader *self);
