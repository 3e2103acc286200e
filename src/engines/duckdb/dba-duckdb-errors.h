#pragma once

#include <glib.h>

/* The code of a statement that our own read-only check stopped. */
#define DBA_DUCKDB_READ_ONLY "Read-only"

/* Sets DBA_ERROR_QUERY from DuckDB's message, whose first words, such as "Binder", become the code.
 * @sql, which may be NULL, gives it a position. Returns FALSE. */
gboolean dba_duckdb_fail (GError **error, const char *message, const char *sql);
