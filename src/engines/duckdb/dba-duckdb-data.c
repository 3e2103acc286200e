/* A data file as a database of one table. DuckDB is given a descriptor's path, because it would
 * take "sales [1].json" for a pattern, and a folder called "year=2024" for a column. */

#include "engines/duckdb/dba-duckdb-data.h"

#include "base/dba-error.h"
#include "engines/duckdb/dba-duckdb-sheet.h"
#include "sql/dba-quote.h"
#include "table/csv/dba-csv.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct
{
  DuckConnection *connection;
  const DbaAddress *address;
  GCancellable *cancellable;
  const char *name;
  const char *table; /* that name, quoted */
  int descriptor;
} Load;

static char *
dup_path (Load *self)
{
  return g_strdup_printf ("/proc/self/fd/%d", self->descriptor);
}

static void
close_descriptor (Load *self)
{
  g_close (g_steal_fd (&self->descriptor), NULL);
}

/* It stays where it is, and only what a query needs is read. */
static gboolean
load_parquet (Load *self, GError **error)
{
  g_autofree char *path = dup_path (self);

  return dba_duckdb_run (self->connection, error,
                         "SET GLOBAL enable_external_file_cache = false; "
                         "CREATE VIEW %s AS FROM read_parquet('%s')",
                         self->table, path);
}

/* After a byte-order mark, DuckDB takes an array of records for one value. */
static gboolean
drop_mark (Load *self, GError **error)
{
  g_autoptr (GInputStream) marked = NULL;
  g_autoptr (GOutputStream) copy = NULL;
  g_autofree char *path = NULL;
  char start[3] = { 0 };

  if (read (self->descriptor, start, 3) != 3 || memcmp (start, "\xEF\xBB\xBF", 3) != 0)
    return TRUE;

  marked = g_unix_input_stream_new (self->descriptor, TRUE);
  if ((self->descriptor = g_file_open_tmp ("dbagent-XXXXXX", &path, error)) < 0)
    return FALSE;

  g_unlink (path);
  copy = g_unix_output_stream_new (self->descriptor, FALSE);
  return g_output_stream_splice (copy, marked, 0, self->cancellable, error) >= 0;
}

/* Every record decides the types, and only ISO dates are dates: 01-02-2024 stays text. */
static gboolean
load_json (Load *self, GError **error)
{
  g_autofree char *path = NULL;

  if (!drop_mark (self, error))
    return FALSE;

  path = dup_path (self);
  if (!dba_duckdb_run (self->connection, error,
                       "CREATE TABLE %s AS FROM read_json('%s', sample_size = -1, "
                       "dateformat = '%%Y-%%m-%%d', timestampformat = '%%Y-%%m-%%dT%%H:%%M:%%S')",
                       self->table, path))
    return FALSE;

  close_descriptor (self);
  return TRUE;
}

static gboolean
load_sheet (Load *self, GError **error)
{
  close_descriptor (self);
  return dba_duckdb_load_sheet (self->connection, self->address, self->name, self->cancellable,
                                error);
}

static const struct Reader
{
  const char *extension;
  gboolean (*load) (Load *self, GError **error);
} readers[] = {
  { ".csv", load_sheet }, { ".tsv", load_sheet },  { ".parquet", load_parquet },
  { ".json", load_json }, { ".jsonl", load_json }, { ".ndjson", load_json },
};

static const struct Reader *
find_reader (const char *path)
{
  const char *dot = strrchr (path, '.');

  for (gsize i = 0; dot != NULL && i < G_N_ELEMENTS (readers); i++)
    if (g_ascii_strcasecmp (dot, readers[i].extension) == 0)
      return &readers[i];

  return NULL;
}

gboolean
dba_duckdb_is_data_file (const char *path)
{
  return find_reader (path) != NULL;
}

static void
name_file (GError *error, const char *path)
{
  g_autoptr (GRegex) regex = g_regex_new ("/proc/self/fd/\\d+", 0, 0, NULL);
  g_autofree char *shown = g_filename_display_basename (path);
  g_autofree char *message = error->message;

  error->message = g_regex_replace_literal (regex, message, -1, 0, shown, 0, NULL);
}

gboolean
dba_duckdb_load_data (DuckConnection *connection, const DbaAddress *address, int *descriptor,
                      GCancellable *cancellable, GError **error)
{
  g_autofree char *name = dba_csv_dup_table_name (address->database);
  g_autofree char *table = dba_sql_quote_name (&dba_dialect_duckdb, name);
  Load self = { connection, address, cancellable, name, table };
  g_autofree char *allowed = NULL;
  GError *cause = NULL;

  if ((self.descriptor = g_open (address->database, O_RDONLY | O_CLOEXEC, 0)) < 0)
    g_set_error_literal (&cause, DBA_ERROR, DBA_ERROR_CONNECT, g_strerror (errno));
  else if (dba_duckdb_run (connection, &cause,
                           "ATTACH ':memory:' AS " DBA_DUCKDB_DATA "; USE " DBA_DUCKDB_DATA))
    find_reader (address->database)->load (&self, &cause);

  *descriptor = self.descriptor;
  if (cause != NULL)
    {
      name_file (cause, address->database);
      g_propagate_error (error, cause);
      return FALSE;
    }

  allowed = self.descriptor >= 0 ? dup_path (&self) : NULL;
  return dba_duckdb_lock (connection, allowed, error);
}
