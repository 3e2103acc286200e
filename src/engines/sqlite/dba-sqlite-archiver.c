/* VACUUM INTO runs outside a transaction and attaches a file, and a pooled reader may do neither.
 * So it has a read-only connection of its own. */

#include "db/dba-archiver.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"
#include "db/dba-sheet.h"
#include "engines/sqlite/dba-sqlite.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#define LOCK_WAIT_MS 5000
#define STEPS_BETWEEN_CHECKS 1000

static int
progress_cb (gpointer cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static gboolean
vacuum (sqlite3 *db, DbaBackup *backup)
{
  g_autoptr (sqlite3_stmt) statement = NULL;

  sqlite3_busy_timeout (db, LOCK_WAIT_MS);
  sqlite3_progress_handler (db, STEPS_BETWEEN_CHECKS, progress_cb, backup->cancellable);

  return sqlite3_prepare_v2 (db, "VACUUM INTO ?", -1, &statement, NULL) == SQLITE_OK
         && sqlite3_bind_text (statement, 1, backup->path, -1, SQLITE_STATIC) == SQLITE_OK
         && sqlite3_step (statement) == SQLITE_DONE;
}

static gboolean
run (DbaBackup *backup, GError **error)
{
  const char *path = dba_connection_get_address (backup->connection)->database;
  g_autofree char *journal = g_strconcat (backup->path, "-journal", NULL);
  g_autoptr (sqlite3) db = NULL;

  if (dba_sheet_is_path (path))
    return dba_driver_fail (error, DBA_ERROR_USAGE,
                            _ ("A data file is never changed here. To keep it, copy the file."),
                            NULL, 0);
  if (sqlite3_open_v2 (path, &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK && vacuum (db, backup))
    return TRUE;

  g_unlink (journal);
  if (g_cancellable_set_error_if_cancelled (backup->cancellable, error))
    return FALSE;
  if (sqlite3_errcode (db) != SQLITE_FULL && sqlite3_errcode (db) != SQLITE_IOERR)
    return dba_driver_fail (error, DBA_ERROR_QUERY, sqlite3_errmsg (db), NULL, 0);

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot write the backup: %s"),
               sqlite3_errmsg (db));
  return FALSE;
}

const DbaArchiver dba_sqlite_archiver = {
  .place = DBA_BACKUP_HERE,
  .extension = "db",
  .advice = N_ ("The backup is a database itself. Open it, or copy it in place of the original."),
  .run = run,
};
