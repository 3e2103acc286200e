#pragma once

#include "db/dba-connection.h"

#include <sqlite3.h>

/* An empty database in memory. The sessions of this connection share it, nothing else can name it,
 * and it ends with the connection. Blocks. */
DbaConnection *dba_sqlite_memory_new (GCancellable *cancellable, GError **error);

/* For the driver: whether @address is such a connection's. */
gboolean dba_sqlite_is_memory (const DbaAddress *address);

/* Its rows come from sources that have decimals, so this replaces sum() with one that adds digits:
 * 0.1 and 0.2 make 0.3. */
void dba_sqlite_add_exact_sum (sqlite3 *db);
