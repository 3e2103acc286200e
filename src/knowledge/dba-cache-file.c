/* The file is opened for each call, so that deleting it takes effect at once. Nothing is synced: a
 * crash can at worst damage it. */

#include "knowledge/dba-cache-file.h"

#include "base/dba-error.h"
#include "base/dba-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#define BUSY_TIMEOUT_MS 250
#define PAGE_BYTES 4096

/* A day is fine enough to tell what is in use, and spares most reads a write. */
#define TODAY "CAST (julianday () AS INTEGER)"

static const char set_up[] =
    "PRAGMA synchronous = OFF;"
    "PRAGMA page_size = " G_STRINGIFY (PAGE_BYTES) ";"
                                                   "CREATE TABLE IF NOT EXISTS entries (key TEXT "
                                                   "PRIMARY KEY, used INTEGER, value BLOB);"
                                                   "SELECT key, used, value FROM entries LIMIT 0";

static const char drop_oldest[] =
    "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY used, rowid"
    " LIMIT (SELECT count (*) / 4 + 1 FROM entries))";

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)

static int
run (sqlite3 *db, const char *sql)
{
  return sqlite3_exec (db, sql, NULL, NULL, NULL);
}

static int
open_file (const char *path, sqlite3 **db)
{
  int status = SQLITE_OK;

  /* SQLite would make it readable by everyone. */
  if (dba_files_make_parents (path, NULL))
    mknod (path, S_IFREG | 0600, 0);

  status = sqlite3_open_v2 (path, db, SQLITE_OPEN_READWRITE, NULL);
  return status ?: sqlite3_busy_timeout (*db, BUSY_TIMEOUT_MS) ?: run (*db, set_up);
}

static gboolean
check (const char *path, int status, GError **error)
{
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR)
    g_unlink (path);
  if (status != SQLITE_OK)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot use the search index “%s”: %s"),
                 path, sqlite3_errstr (status));

  return status == SQLITE_OK;
}

/* Runs @sql once for each entry that has a value, with ?1 for its key and any ?2 for the value. */
static int
write_each (sqlite3 *db, const char *sql, GPtrArray *entries)
{
  sqlite3_stmt *statement = NULL;
  int status = run (db, "BEGIN IMMEDIATE") ?: sqlite3_prepare_v2 (db, sql, -1, &statement, NULL);

  for (guint i = 0; status == SQLITE_OK && i < entries->len; i++)
    {
      const DbaCacheEntry *entry = entries->pdata[i];

      sqlite3_bind_text (statement, 1, entry->key, -1, SQLITE_STATIC);
      if (sqlite3_bind_parameter_count (statement) > 1)
        sqlite3_bind_blob64 (statement, 2, g_bytes_get_data (entry->value, NULL),
                             g_bytes_get_size (entry->value), SQLITE_STATIC);
      sqlite3_step (statement);
      status = sqlite3_reset (statement);
    }
  sqlite3_finalize (statement);

  if ((status = status ?: run (db, "COMMIT")) != SQLITE_OK)
    run (db, "ROLLBACK");
  return status;
}

static int
read_each (sqlite3 *db, GPtrArray *entries, GPtrArray *stale)
{
  const char *sql = "SELECT value, used < " TODAY " FROM entries WHERE key = ?";
  sqlite3_stmt *select = NULL;
  int status = run (db, "BEGIN") ?: sqlite3_prepare_v2 (db, sql, -1, &select, NULL);

  for (guint i = 0; status == SQLITE_OK && i < entries->len; i++)
    {
      DbaCacheEntry *entry = entries->pdata[i];

      sqlite3_bind_text (select, 1, entry->key, -1, SQLITE_STATIC);
      if (sqlite3_step (select) == SQLITE_ROW)
        {
          const void *value = sqlite3_column_blob (select, 0);

          entry->value = g_bytes_new (value, sqlite3_column_bytes (select, 0));
          if (sqlite3_column_int (select, 1))
            g_ptr_array_add (stale, entry);
        }
      status = sqlite3_reset (select);
    }
  sqlite3_finalize (select);

  return status ?: run (db, "COMMIT");
}

gboolean
dba_cache_file_load (const char *path, GPtrArray *entries, GError **error)
{
  g_autoptr (GPtrArray) stale = g_ptr_array_new ();
  g_autoptr (sqlite3) db = NULL;
  int status = open_file (path, &db) ?: read_each (db, entries, stale);

  if (status == SQLITE_OK && stale->len > 0)
    write_each (db, "UPDATE entries SET used = " TODAY " WHERE key = ?1", stale);

  return check (path, status, error);
}

gboolean
dba_cache_file_save (const char *path, GPtrArray *entries, gboolean replace, gint64 max_bytes,
                     GError **error)
{
  g_autofree char *limit =
      g_strdup_printf ("PRAGMA max_page_count = %" G_GINT64_FORMAT, max_bytes / PAGE_BYTES);
  g_autofree char *insert = g_strdup_printf ("INSERT OR %s INTO entries VALUES (?1, " TODAY ", ?2)",
                                             replace ? "REPLACE" : "IGNORE");
  g_autoptr (sqlite3) db = NULL;
  int status = open_file (path, &db) ?: run (db, limit) ?: write_each (db, insert, entries);

  while (status == SQLITE_FULL && run (db, drop_oldest) == SQLITE_OK && sqlite3_changes (db) > 0)
    status = write_each (db, insert, entries);

  return check (path, status, error);
}
