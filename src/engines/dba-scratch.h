#pragma once

#include "db/dba-connection.h"

/* Where rows of several databases meet. It is SQLite, whose folder has the code. */

/* An empty database in memory. The sessions of this connection share it, nothing else can name it,
 * and it ends with the connection. Blocks. */
DbaConnection *dba_scratch_new (GCancellable *cancellable, GError **error);

/* Blocks. Makes @rows, which may be of any engine, the new table @name of a SQLite database. A line
 * is appended to @notes for each column whose numbers SQLite cannot hold as they are. */
gboolean dba_scratch_copy_rows (DbaConnection *connection, const char *name, DbaResult *rows,
                                GString *notes, GCancellable *cancellable, GError **error);

/* The names that its columns get there. */
GStrv dba_scratch_dup_names (DbaResult *rows);
