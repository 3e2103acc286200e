#pragma once

#include "app/dba-core.h"

/* Has the searches of a new guard follow the settings. It does no I/O. */
void dba_core_attach_search (DbaCore *self, DbaGuard *guard);

/* Blocks. The model of "schema.embed_model"; NULL without an error if none is set. */
DbaModel *dba_core_open_embedder (DbaCore *self, GCancellable *cancellable, GError **error);

/* Returns: (element-type DbaGuard): the databases that are open. */
GPtrArray *dba_core_list_open_databases (DbaCore *self);

/* Blocks. Keeps it in the keyring for the server of "schema.redis_url"; an empty one is removed.
 * After an error it is in effect all the same, until the process ends. */
gboolean dba_core_save_redis_password (DbaCore *self, const char *password,
                                       GCancellable *cancellable, GError **error);
