#pragma once

#include "db/dba-connection.h"

DbaCatalog *dba_catalog_load (DbaSession *session, GCancellable *cancellable, GError **error);

/* Text that differs once the structure does; NULL if it cannot be had in a moment. */
char *dba_catalog_load_fingerprint (DbaSession *session, GCancellable *cancellable);

/* For a driver that completes a catalog: adds the columns that another of its queries gives. */
gboolean dba_catalog_load_columns (DbaSession *session, DbaCatalog *catalog, const char *query,
                                   const char *parameter, GCancellable *cancellable,
                                   GError **error);

/* A driver's load_ddl(), where its query "ddl" gives the statements. */
GStrv dba_catalog_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                            GError **error);
