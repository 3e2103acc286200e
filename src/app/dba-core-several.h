#pragma once

#include "app/dba-core.h"

/* Blocks. Opens that database, and adds it as dba_core_add_to_databases() does. */
gboolean dba_core_add_database (DbaCore *self, GPtrArray *guards, const char *database,
                                GCancellable *cancellable, GError **error);

/* Blocks. The same for each of @ids, as dba_core_get_database_id() gives them, unless it is there
 * already. One that is open is not opened again. */
gboolean dba_core_add_databases (DbaCore *self, GPtrArray *guards, const char *const *ids,
                                 GCancellable *cancellable, GError **error);
