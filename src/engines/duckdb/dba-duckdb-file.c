#include "engines/duckdb/dba-duckdb-file.h"

#include "base/dba-error.h"
#include "db/dba-driver.h"
#include "engines/duckdb/dba-duckdb-data.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define RETRY_US (5 * G_TIME_SPAN_MILLISECOND)
#define READERS_WAIT_US (5 * G_TIME_SPAN_SECOND)

struct _DbaDuckdbFile
{
  char *key;
  guint n_refs; /* under the lock of the table of files */
  DbaAddress *address;
  gboolean is_data;
  gboolean is_memory;

  GMutex lock;
  DuckDatabase *database;
  int descriptor; /* of a data file that is read where it lies, or -1 */
  GStatBuf status;
  gboolean is_writable;
  guint n_connections;
  GStrv macros;
};

static GMutex files_lock;
static GHashTable *files;

/* Links lead to one database. A data file is not locked, and its options shape its table. */
static char *
dup_key (const DbaAddress *address, gboolean is_data)
{
  char resolved[PATH_MAX];
  const char *path = address->database ?: "";

  return is_data ? dba_address_to_url (address) : g_strdup (realpath (path, resolved) ?: path);
}

DbaDuckdbFile *
dba_duckdb_file_get (const DbaAddress *address)
{
  gboolean is_data = dba_duckdb_is_data_file (address->database ?: "");
  g_autofree char *key = dup_key (address, is_data);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&files_lock);
  DbaDuckdbFile *self = NULL;

  if (files == NULL)
    files = g_hash_table_new (g_str_hash, g_str_equal);

  if ((self = g_hash_table_lookup (files, key)) == NULL)
    {
      self = g_new0 (DbaDuckdbFile, 1);
      self->key = g_steal_pointer (&key);
      self->address = dba_address_copy (address);
      self->is_data = is_data;
      self->is_memory = g_str_equal (self->key, ":memory:");
      self->descriptor = -1;
      g_mutex_init (&self->lock);
      g_hash_table_insert (files, self->key, self);
    }

  self->n_refs++;
  return self;
}

static void
close_database (DbaDuckdbFile *self)
{
  if (self->database != NULL)
    dba_duckdb.close (&self->database);
  if (self->descriptor >= 0)
    g_close (g_steal_fd (&self->descriptor), NULL);
  g_clear_pointer (&self->macros, g_strfreev);
}

void
dba_duckdb_file_unref (DbaDuckdbFile *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&files_lock);

  if (--self->n_refs > 0)
    return;

  g_hash_table_remove (files, self->key);
  close_database (self);
  g_mutex_clear (&self->lock);
  dba_address_free (self->address);
  g_free (self->key);
  g_free (self);
}

gboolean
dba_duckdb_file_is_data (DbaDuckdbFile *self)
{
  return self->is_data;
}

static gboolean
has_changed (DbaDuckdbFile *self)
{
  GStatBuf now;

  return !self->is_memory
         && (g_stat (self->address->database, &now) != 0 || now.st_ino != self->status.st_ino
             || now.st_size != self->status.st_size
             || now.st_mtim.tv_sec != self->status.st_mtim.tv_sec
             || now.st_mtim.tv_nsec != self->status.st_mtim.tv_nsec);
}

static gboolean
prepare_database (DbaDuckdbFile *self, DbaWatch *watch, DbaDuckdbAlarm *alarm, GError **error)
{
  g_autoptr (GCancellable) cancellable = NULL;
  DuckConnection *connection = NULL;
  gboolean is_ready = FALSE;

  dba_duckdb.connect (self->database, &connection);
  if (self->is_data)
    {
      /* Reading a large file takes as long as it takes, but can be cancelled. */
      g_set_object (&cancellable, watch->cancellable);
      dba_watch_start (watch, cancellable, G_MAXUINT);
      dba_duckdb_alarm_set (alarm, connection);
      is_ready =
          dba_duckdb_load_data (connection, self->address, &self->descriptor, cancellable, error);
      dba_duckdb_alarm_set (alarm, NULL);
    }
  else
    is_ready = dba_duckdb_lock (connection, NULL, error);

  dba_duckdb.disconnect (&connection);
  return is_ready;
}

/* DuckDB rejects an empty file, which is how a person asks for a new database. */
static DuckDatabase *
open_stored (DbaDuckdbFile *self, GError **error)
{
  if (self->status.st_size == 0 && !self->is_writable)
    return dba_duckdb_open (NULL, FALSE, error);
  if (self->status.st_size == 0)
    g_unlink (self->key);

  return dba_duckdb_open (self->key, !self->is_writable, error);
}

static gboolean
open_database (DbaDuckdbFile *self, gboolean writes, DbaWatch *watch, DbaDuckdbAlarm *alarm,
               GError **error)
{
  const char *path = self->address->database ?: "";
  gboolean is_stored = !self->is_data && !self->is_memory;
  g_autofree char *shown = g_filename_display_name (path);
  GError *cause = NULL;

  close_database (self);
  self->is_writable = writes || !is_stored;
  if (!self->is_memory && !dba_driver_check_file (path, error))
    return FALSE;

  g_stat (path, &self->status);
  if ((self->database =
           is_stored ? open_stored (self, &cause) : dba_duckdb_open (NULL, FALSE, &cause))
      && prepare_database (self, watch, alarm, &cause))
    return TRUE;

  close_database (self);
  if (!dba_error_is_cancelled (cause))
    g_prefix_error (&cause, _ ("Cannot open “%s”: "), shown);
  if (cause->domain == DBA_ERROR)
    cause->code = DBA_ERROR_CONNECT;
  g_propagate_error (error, cause);
  return FALSE;
}

/* Takes the lock, which another thread may hold for as long as it takes to read a data file. A
 * writer also waits until those who opened the file for reading have left. */
static gboolean
wait_for_turn (DbaDuckdbFile *self, gboolean writes, DbaWatch *watch, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + READERS_WAIT_US;

  for (; !g_cancellable_set_error_if_cancelled (watch->cancellable, error); g_usleep (RETRY_US))
    {
      if (!g_mutex_trylock (&self->lock))
        continue;
      if (!writes || self->is_writable || self->n_connections == 0)
        return TRUE;

      g_mutex_unlock (&self->lock);
      if (g_get_monotonic_time () > deadline)
        {
          g_set_error_literal (error, DBA_ERROR, DBA_ERROR_CONNECT,
                               _ ("A query that is still running has the file open for reading."));
          dba_error_set_hint (error, _ ("Try again when it has finished."));
          break;
        }
    }

  return FALSE;
}

DuckConnection *
dba_duckdb_file_connect (DbaDuckdbFile *self, gboolean writes, DbaWatch *watch,
                         DbaDuckdbAlarm *alarm, GError **error)
{
  DuckConnection *connection = NULL;
  gboolean is_fit = FALSE;

  if (!wait_for_turn (self, writes, watch, error))
    return NULL;

  is_fit = self->n_connections > 0
           || (self->database != NULL && (!writes || self->is_writable) && !has_changed (self));
  if (is_fit || open_database (self, writes, watch, alarm, error))
    {
      if (dba_duckdb.connect (self->database, &connection) == 0)
        self->n_connections++;
      else
        g_set_error_literal (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("DuckDB gave no reason."));
    }

  g_mutex_unlock (&self->lock);
  if (connection != NULL && self->is_data
      && !dba_duckdb_run (connection, error, "USE " DBA_DUCKDB_DATA))
    dba_duckdb_file_disconnect (self, &connection);

  return connection;
}

static void
close_if_unused (DbaDuckdbFile *self)
{
  if (self->n_connections == 0 && !self->is_data && !self->is_memory)
    close_database (self);
}

void
dba_duckdb_file_disconnect (DbaDuckdbFile *self, DuckConnection **connection)
{
  if (*connection == NULL)
    return;

  dba_duckdb.disconnect (connection);
  g_mutex_lock (&self->lock);
  self->n_connections--;
  if (self->is_writable)
    close_if_unused (self);
  g_mutex_unlock (&self->lock);
}

void
dba_duckdb_file_rest (DbaDuckdbFile *self)
{
  if (!g_mutex_trylock (&self->lock))
    return;

  close_if_unused (self);
  g_mutex_unlock (&self->lock);
}

GStrv
dba_duckdb_file_dup_macros (DbaDuckdbFile *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->is_data ? g_new0 (char *, 1) : g_strdupv (self->macros);
}

void
dba_duckdb_file_keep_macros (DbaDuckdbFile *self, GStrv names)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!self->is_writable && self->macros == NULL)
    self->macros = g_strdupv (names);
}
