#pragma once

#include "db/dba-driver.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

extern const DbaDriver dba_sqlite_driver;

#define DBA_SQLITE_NUMBER_SIZE 32

/* Write a number as SQLite prints it, but a REAL with the digits that it needs to read back equal.
 * They return the length, and may leave no NUL. */
gsize dba_sqlite_format_integer (char *buffer, gint64 value);
gsize dba_sqlite_format_real (char *buffer, double value);

gboolean dba_sqlite_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                      GCancellable *cancellable, GError **error);
