#pragma once

#include "db/dba-address.h"
#include "engines/duckdb/dba-duckdb-library.h"

/* Blocks. Makes the CSV file at @address the table @name of DBA_DUCKDB_DATA, which is in use. */
gboolean dba_duckdb_load_sheet (DuckConnection *connection, const DbaAddress *address,
                                const char *name, GCancellable *cancellable, GError **error);
