#pragma once

#include "db/dba-connection.h"

/* Blocks; any thread. Whether anyone has changed the structure since the catalog was read, by a
 * fingerprint that costs far less than reading it. Without a catalog or an answer it says no. */
gboolean dba_schema_has_changed (DbaConnection *connection, GCancellable *cancellable);
