#pragma once

#include "db/dba-address.h"
#include "engines/duckdb/dba-duckdb-alarm.h"

/* The one DuckDB instance that this process has of a file. A second would not see the first one's
 * changes, and closing it would drop the lock of both. Any thread. */
typedef struct _DbaDuckdbFile DbaDuckdbFile;

/* Does no I/O on the file. */
DbaDuckdbFile *dba_duckdb_file_get (const DbaAddress *address);
void dba_duckdb_file_unref (DbaDuckdbFile *self);

/* Whether it is CSV, Parquet or JSON, and so a table that is never written. */
gboolean dba_duckdb_file_is_data (DbaDuckdbFile *self);

/* Blocks. Opens the file if it is closed, has changed, or @writes and it was open for reading. */
DuckConnection *dba_duckdb_file_connect (DbaDuckdbFile *self, gboolean writes, DbaWatch *watch,
                                         DbaDuckdbAlarm *alarm, GError **error);
void dba_duckdb_file_disconnect (DbaDuckdbFile *self, DuckConnection **connection);

/* Even a reader locks writers out, so this closes a database that nobody is connected to. */
void dba_duckdb_file_rest (DbaDuckdbFile *self);

/* The names of its macros take long to list, so they are kept until they may have changed. */
GStrv dba_duckdb_file_dup_macros (DbaDuckdbFile *self);
void dba_duckdb_file_keep_macros (DbaDuckdbFile *self, GStrv names);
