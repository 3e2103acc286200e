#pragma once

#include "db/dba-address.h"
#include "engines/duckdb/dba-duckdb-library.h"

/* The database that holds a data file's table. No file can give a database this name, so the
 * catalog's queries go by it. */
#define DBA_DUCKDB_DATA "\"data/file\""

/* By its extension. */
gboolean dba_duckdb_is_data_file (const char *path);

/* Blocks. Makes the file a table, named after it, of an empty database, and locks that. Unless
 * @descriptor stays -1, the table is read through it, and the caller closes it last. */
gboolean dba_duckdb_load_data (DuckConnection *connection, const DbaAddress *address,
                               int *descriptor, GCancellable *cancellable, GError **error);
