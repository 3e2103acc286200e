#pragma once

#include "db/dba-connection.h"

/* Blocks. Makes @rows, which may be of any engine, the new table @name of a SQLite database. A line
 * is appended to @notes for each column whose numbers SQLite cannot hold as they are. */
gboolean dba_sqlite_copy_rows (DbaConnection *connection, const char *name, DbaResult *rows,
                               GString *notes, GCancellable *cancellable, GError **error);

/* The names that its columns get there. */
GStrv dba_sqlite_copy_dup_names (DbaResult *rows);
