#pragma once

#include "db/dba-address.h"

#include <gio/gio.h>

/* A CSV file, imported into a database in memory that all who have the file open share. Any
 * thread. */
typedef struct _DbaSqliteSheet DbaSqliteSheet;

/* Blocks. Reads the file, unless it has been read as it is now. */
DbaSqliteSheet *dba_sqlite_sheet_get (const DbaAddress *address, GCancellable *cancellable,
                                      GError **error);
void dba_sqlite_sheet_unref (DbaSqliteSheet *self);

/* The name of that database. */
const char *dba_sqlite_sheet_get_path (DbaSqliteSheet *self);

/* Whether the file has been saved again since. */
gboolean dba_sqlite_sheet_is_stale (DbaSqliteSheet *self);
