/* The store keeps SQLite's rollback journal rather than a write-ahead log: that works in a home
 * folder on NFS, leaves no copy of what was deleted, and reads a file without touching it. */

#include "base/dba-store.h"

#include "base/dba-error.h"
#include "base/dba-files.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

/* data/store/N.sql leads from format N - 1 to format N. */
#define FORMAT 2
#define BUSY_TIMEOUT_MS 20000

struct _DbaStore
{
  char *path;
  GRecMutex lock; /* held for a statement, and from begin to end */
  sqlite3 *db;
  guint depth; /* of dba_store_begin() calls */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

static gboolean
fail (DbaStore *self, GError **error)
{
  int code = sqlite3_errcode (self->db);

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot use the saved data in “%s”: %s"),
               self->path, sqlite3_errmsg (self->db));
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    dba_error_set_hint (error,
                        _ ("Restore the file from a backup, or move it away to start afresh."));

  return FALSE;
}

static gboolean
run_script (DbaStore *self, const char *sql, GError **error)
{
  return sqlite3_exec (self->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail (self, error);
}

static int
bind_bytes (sqlite3_stmt *statement, int index, GBytes *bytes)
{
  if (bytes == NULL)
    return sqlite3_bind_null (statement, index);

  return sqlite3_bind_blob64 (statement, index, g_bytes_get_data (bytes, NULL),
                              g_bytes_get_size (bytes), SQLITE_STATIC);
}

static gboolean
run (DbaStore *self, const char *sql, const char *types, va_list values, DbaStoreReadFunc read,
     GPtrArray *items, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  g_autoptr (sqlite3_stmt) statement = NULL;
  int status = sqlite3_prepare_v2 (self->db, sql, -1, &statement, NULL);

  for (int i = 0; types[i] != '\0' && status == SQLITE_OK; i++)
    {
      if (types[i] == 's')
        status = sqlite3_bind_text (statement, i + 1, va_arg (values, char *), -1, SQLITE_STATIC);
      else if (types[i] == 'i')
        status = sqlite3_bind_int64 (statement, i + 1, va_arg (values, gint64));
      else
        status = bind_bytes (statement, i + 1, va_arg (values, GBytes *));
    }
  if (status != SQLITE_OK)
    return fail (self, error);

  while ((status = sqlite3_step (statement)) == SQLITE_ROW)
    if (read != NULL)
      g_ptr_array_add (items, read (statement));

  return status == SQLITE_DONE || fail (self, error);
}

char *
dba_store_dup_column (sqlite3_stmt *row, int column)
{
  return g_strdup ((const char *) sqlite3_column_text (row, column));
}

GPtrArray *
dba_store_select (DbaStore *self, DbaStoreReadFunc read, GDestroyNotify free_item, GError **error,
                  const char *sql, const char *types, ...)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (free_item);
  gboolean done = FALSE;
  va_list values;

  va_start (values, types);
  done = run (self, sql, types, values, read, items, error);
  va_end (values);

  return done ? g_steal_pointer (&items) : NULL;
}

static gpointer
read_first_column (sqlite3_stmt *row)
{
  return dba_store_dup_column (row, 0);
}

char *
dba_store_select_text (DbaStore *self, GError **error, const char *sql, const char *types, ...)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  gboolean done = FALSE;
  va_list values;

  va_start (values, types);
  done = run (self, sql, types, values, read_first_column, texts, error);
  va_end (values);

  return done && texts->len > 0 ? g_ptr_array_steal_index (texts, 0) : NULL;
}

/* Returns: the file's format, or -1 if we must not touch it. */
static int
load_format (DbaStore *self, GError **error)
{
  g_autofree char *text = dba_store_select_text (self, error, "PRAGMA user_version", "");
  guint64 format = 0;

  if (text == NULL)
    return -1;
  if (g_ascii_string_to_unsigned (text, 10, 0, FORMAT, &format, NULL))
    return format;

  g_set_error (
      error, DBA_ERROR, DBA_ERROR_USAGE,
      _ ("“%s” was saved by a newer DB Agent, in format %s; this one reads up to format %d"),
      self->path, text, FORMAT);
  dba_error_set_hint (error, _ ("Update DB Agent. The file has not been changed."));
  return -1;
}

gboolean
dba_store_begin (DbaStore *self, GError **error)
{
  g_rec_mutex_lock (&self->lock);
  if (self->depth++ > 0)
    return TRUE;

  /* A newer release, running beside this one, may have changed the format since we opened it. */
  if (run_script (self, "BEGIN IMMEDIATE", error) && load_format (self, error) >= 0)
    return TRUE;

  return dba_store_end (self, FALSE, NULL);
}

gboolean
dba_store_end (DbaStore *self, gboolean keep, GError **error)
{
  if (--self->depth == 0)
    {
      keep = keep && run_script (self, "COMMIT", error);
      if (!keep)
        run_script (self, "ROLLBACK", NULL);
    }
  g_rec_mutex_unlock (&self->lock);

  return keep;
}

int
dba_store_change (DbaStore *self, GError **error, const char *sql, const char *types, ...)
{
  gboolean done = FALSE;
  int n_changed = 0;
  va_list values;

  if (!dba_store_begin (self, error))
    return -1;

  va_start (values, types);
  done = run (self, sql, types, values, NULL, NULL, error);
  va_end (values);
  n_changed = sqlite3_changes (self->db);

  return dba_store_end (self, done, error) ? n_changed : -1;
}

static gboolean
migrate (DbaStore *self, GError **error)
{
  int format = load_format (self, error);
  gboolean done = TRUE;

  if (format == FORMAT)
    return TRUE;
  if (format < 0 || !dba_store_begin (self, error))
    return FALSE;

  /* Another process may have got there first. */
  while (done && (format = load_format (self, error)) >= 0 && format < FORMAT)
    {
      g_autofree char *script = g_strdup_printf ("store/%d.sql", format + 1);
      g_autofree char *stamp = g_strdup_printf ("PRAGMA user_version = %d", format + 1);

      done =
          run_script (self, dba_data_get_text (script), error) && run_script (self, stamp, error);
    }

  return dba_store_end (self, done && format == FORMAT, error);
}

static void
fold_cb (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const char *text = (const char *) sqlite3_value_text (values[0]);
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);
  g_autofree char *normal = g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE);

  sqlite3_result_text (context, g_utf8_casefold (normal, -1), -1, g_free);
}

/* SQLite would make it readable by everyone. This opens no descriptor, because closing one drops
 * the process's locks on the file. */
static gboolean
create_privately (const char *path, GError **error)
{
  if (!dba_files_make_parents (path, error))
    return FALSE;
  if (mknod (path, S_IFREG | 0600, 0) == 0 || errno == EEXIST)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("Cannot create “%s”: %s"), path,
               g_strerror (errno));
  return FALSE;
}

DbaStore *
dba_store_open (const char *path, GError **error)
{
  g_autoptr (DbaStore) self = g_new0 (DbaStore, 1);

  self->path = g_strdup (path);
  g_rec_mutex_init (&self->lock);

  if (!create_privately (path, error))
    return NULL;
  if (sqlite3_open_v2 (path, &self->db, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
    {
      fail (self, error);
      return NULL;
    }

  sqlite3_busy_timeout (self->db, BUSY_TIMEOUT_MS);
  sqlite3_create_function (self->db, "fold", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, fold_cb,
                           NULL, NULL);

  /* Most pages are written once and not read again, so a larger cache would only fill up. */
  if (!run_script (self,
                   "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -256",
                   error)
      || !migrate (self, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
dba_store_free (DbaStore *self)
{
  sqlite3_close (self->db);
  g_rec_mutex_clear (&self->lock);
  g_free (self->path);
  g_free (self);
}

char *
dba_store_load_state (DbaStore *self, const char *key, GError **error)
{
  return dba_store_select_text (self, error, "SELECT value FROM state WHERE key = ?", "s", key);
}

gboolean
dba_store_save_state (DbaStore *self, const char *key, const char *value, GError **error)
{
  if (value == NULL)
    return dba_store_change (self, error, "DELETE FROM state WHERE key = ?", "s", key) >= 0;

  return dba_store_change (self, error, "REPLACE INTO state VALUES (?, ?)", "ss", key, value) >= 0;
}
