/* dbagent import: the person's own CSV file, into one table. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "guard/dba-guard-import.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define METER_US 500000

/* A line on the terminal, which a thread rewrites until something arrives in the queue. */
typedef struct
{
  DbaProgress progress;
  GAsyncQueue *stop;
} Meter;

static gpointer
meter_thread (gpointer data)
{
  Meter *self = data;

  while (g_async_queue_timeout_pop (self->stop, METER_US) == NULL)
    g_printerr ("\r%3.0f%%\033[K", 100 * dba_progress_get_fraction (&self->progress));
  g_printerr ("\r\033[K");

  return NULL;
}

static gboolean
run (DbaCli *self, DbaGuard *guard, DbaImport *import, guint64 *n_rows, GError **error)
{
  g_autoptr (GAsyncQueue) stop = g_async_queue_new ();
  Meter meter = { .stop = stop };
  GThread *thread = isatty (STDERR_FILENO) ? g_thread_new ("meter", meter_thread, &meter) : NULL;
  DbaImportRequest request = { .by_person = TRUE, .progress = &meter.progress };
  gboolean is_done = dba_guard_import (guard, import, &request, n_rows, self->cancellable, error);

  g_async_queue_push (stop, &meter);
  if (thread != NULL)
    g_thread_join (thread);

  return is_done;
}

static gboolean
read_options (DbaCli *self, DbaCsvOptions *options, GError **error)
{
  *options = (DbaCsvOptions){ .exact = dba_options_has (self->options, "exact") };
  for (const char *const *name = dba_csv_option_names; *name != NULL; name++)
    if (!dba_csv_options_set (options, *name, dba_options_get (self->options, *name), error))
      return FALSE;

  return TRUE;
}

static DbaImport *
prepare (DbaCli *self, DbaGuard *guard, const DbaCsvOptions *options, GError **error)
{
  const char *path = self->operands[0];
  g_autofree char *table =
      g_strdup (dba_options_get (self->options, "table")) ?: dba_csv_dup_table_name (path);
  g_autoptr (DbaCsv) csv = NULL;
  g_autoptr (DbaImport) import = NULL;

  if (!dba_guard_check_import (guard, error)
      || (csv = dba_csv_new (path, options, self->cancellable, error)) == NULL
      || (import = dba_guard_prepare_import (guard, csv, table, self->cancellable, error)) == NULL)
    return NULL;

  for (const char *const *list = dba_options_get_all (self->options, "types"); *list != NULL;
       list++)
    if (!dba_import_set_types (import, *list, error))
      return NULL;

  return g_steal_pointer (&import);
}

static gboolean
print_outcome (DbaImport *import, gulong n_rows, const char *format, GError **error)
{
  g_autoptr (JsonObject) report = dba_import_report (import, n_rows);
  g_auto (GStrv) notes = dba_json_dup_strv (report, "notes");
  g_autofree char *text = NULL;

  for (char **note = notes; note != NULL && *note != NULL; note++)
    dba_terminal_note ("%s", *note);

  if (g_str_equal (format, "json"))
    return dba_output_print_json (report, error);

  text = g_strdup_printf (import->table == NULL
                              ? ngettext ("Imported %'lu row into the new table %s.\n",
                                          "Imported %'lu rows into the new table %s.\n", n_rows)
                              : ngettext ("Added %'lu row to the table %s.\n",
                                          "Added %'lu rows to the table %s.\n", n_rows),
                          n_rows, import->name);

  return dba_output_print_text (text, error);
}

gboolean
dba_cli_run_import (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  g_autoptr (DbaGuard) guard = NULL;
  g_autoptr (DbaImport) import = NULL;
  DbaCsvOptions options;
  guint64 n_rows = 0;

  if (format == NULL || !read_options (self, &options, error)
      || (guard = dba_cli_open_database (self, error)) == NULL)
    return FALSE;

  return (import = prepare (self, guard, &options, error)) != NULL
         && run (self, guard, import, &n_rows, error)
         && print_outcome (import, n_rows, format, error);
}
