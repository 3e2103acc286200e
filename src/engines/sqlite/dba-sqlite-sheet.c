#include "engines/sqlite/dba-sqlite-sheet.h"

#include "base/dba-error.h"
#include "db/dba-import.h"
#include "db/dba-sheet.h"
#include "engines/sqlite/dba-sqlite-memory.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdint.h>

/* SQLite gives a database in memory 1 GiB, and a table can be larger than its file. */
#define MAX_FILE_MB 500
#define RETRY_US (5 * G_TIME_SPAN_MILLISECOND)

struct _DbaSqliteSheet
{
  char *key;
  guint n_refs; /* under the lock of the table of sheets */
  DbaAddress *address;

  GMutex lock; /* held while it is read */
  DbaConnection *memory;
};

static GMutex sheets_lock;
static GHashTable *sheets;

static char *
dup_key (const DbaAddress *address)
{
  g_autofree char *url = dba_address_to_url (address);
  GStatBuf status = { 0 };

  g_stat (address->database, &status);
  return g_strdup_printf ("%s %ju %jd %jd.%ld", url, (uintmax_t) status.st_ino,
                          (intmax_t) status.st_size, (intmax_t) status.st_mtim.tv_sec,
                          status.st_mtim.tv_nsec);
}

static DbaSqliteSheet *
find_sheet (const DbaAddress *address)
{
  g_autofree char *key = dup_key (address);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&sheets_lock);
  DbaSqliteSheet *self = NULL;

  if (sheets == NULL)
    sheets = g_hash_table_new (g_str_hash, g_str_equal);

  if ((self = g_hash_table_lookup (sheets, key)) == NULL)
    {
      self = g_new0 (DbaSqliteSheet, 1);
      self->key = g_steal_pointer (&key);
      self->address = dba_address_copy (address);
      g_mutex_init (&self->lock);
      g_hash_table_insert (sheets, self->key, self);
    }

  self->n_refs++;
  return self;
}

static gboolean
check_size (const char *path, GError **error)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || status.st_size <= (goffset) MAX_FILE_MB * 1000 * 1000)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("A CSV file is opened in memory, and this one is larger than %d MB."),
               MAX_FILE_MB);
  dba_error_set_hint (error, _ ("Import it into a database, or open it with a duckdb:// URL."));
  return FALSE;
}

static DbaConnection *
read_file (const DbaAddress *address, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = dba_csv_dup_table_name (address->database);
  g_autoptr (DbaCsv) csv = NULL;
  g_autoptr (DbaConnection) memory = NULL;
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (DbaImport) import = NULL;
  guint64 n_rows = 0;

  if (!check_size (address->database, error)
      || (csv = dba_sheet_survey (address, cancellable, error)) == NULL
      || (memory = dba_scratch_new (cancellable, error)) == NULL
      || (catalog = dba_connection_load_catalog (memory, FALSE, cancellable, error)) == NULL
      || (import = dba_import_new (memory, catalog, csv, name, error)) == NULL
      || !dba_import_settle (import, NULL, cancellable, error)
      || !dba_import_run (import, &n_rows, NULL, cancellable, error))
    return NULL;

  return g_steal_pointer (&memory);
}

DbaSqliteSheet *
dba_sqlite_sheet_get (const DbaAddress *address, GCancellable *cancellable, GError **error)
{
  DbaSqliteSheet *self = find_sheet (address);
  gboolean is_read = FALSE;

  for (; !g_cancellable_set_error_if_cancelled (cancellable, error); g_usleep (RETRY_US))
    if (g_mutex_trylock (&self->lock))
      {
        if (self->memory == NULL)
          self->memory = read_file (address, cancellable, error);
        is_read = self->memory != NULL;
        g_mutex_unlock (&self->lock);
        break;
      }

  if (!is_read)
    g_clear_pointer (&self, dba_sqlite_sheet_unref);
  return self;
}

void
dba_sqlite_sheet_unref (DbaSqliteSheet *self)
{
  gboolean is_last = FALSE;

  g_mutex_lock (&sheets_lock);
  is_last = --self->n_refs == 0 && g_hash_table_remove (sheets, self->key);
  g_mutex_unlock (&sheets_lock);
  if (!is_last)
    return;

  g_clear_object (&self->memory);
  g_mutex_clear (&self->lock);
  dba_address_free (self->address);
  g_free (self->key);
  g_free (self);
}

const char *
dba_sqlite_sheet_get_path (DbaSqliteSheet *self)
{
  return dba_connection_get_address (self->memory)->database;
}

gboolean
dba_sqlite_sheet_is_stale (DbaSqliteSheet *self)
{
  g_autofree char *key = dup_key (self->address);

  return !g_str_equal (key, self->key);
}
