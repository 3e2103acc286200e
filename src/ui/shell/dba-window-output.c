/* Exports of whole tables, and backups. One runs at a time, in a bar at the foot of the window. */

#include "ui/shell/dba-window-private.h"

#include "base/dba-error.h"
#include "base/dba-pending-file.h"
#include "db/dba-archiver.h"
#include "db/dba-catalog-queries.h"
#include "engines/dba-export-formats.h"
#include "guard/dba-guard-system.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-work-bar.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaGuard *guard;
  char *table; /* as SQL; NULL for a backup */
  char *sql;
  char *path;
  DbaExport export;
  char *written;
} Output;

static void
output_free (gpointer data)
{
  Output *self = data;

  g_object_unref (self->guard);
  g_free (self->table);
  g_free (self->sql);
  g_free (self->path);
  g_free (self->written);
  g_free (self);
}

static const DbaEngine *
get_engine (DbaGuard *guard)
{
  return dba_connection_get_engine (dba_guard_get_connection (guard));
}

/* The file dialog has asked before replacing. */
static void
output_run (gpointer data, GCancellable *cancellable, GError **error)
{
  Output *self = data;
  DbaOutputRequest request = { .by_person = TRUE, .path = self->path, .replaces = TRUE };

  self->written = self->table != NULL
                      ? dba_guard_export (self->guard, &request, &self->export, cancellable, error)
                      : dba_guard_back_up (self->guard, &request, cancellable, error);
}

static void
advice_cb (DbaWindow *self, AdwToast *toast)
{
  dba_ui_tell (GTK_WIDGET (self), _ ("Restoring the Backup"),
               g_object_get_data (G_OBJECT (toast), "advice"));
}

static void
announce_backup (DbaWindow *self, Output *output, const char *name)
{
  const DbaArchiver *archiver = get_engine (output->guard)->archiver;
  g_autofree char *path = g_filename_display_name (output->written);
  g_autofree char *title = g_markup_printf_escaped (archiver->place == DBA_BACKUP_HERE
                                                        ? _ ("Backed up to “%s”")
                                                        : _ ("Backed up to “%s” on the server"),
                                                    name);
  AdwToast *toast = adw_toast_new (title);

  adw_toast_set_button_label (toast, _ ("How to _Restore"));
  g_object_set_data_full (G_OBJECT (toast), "advice",
                          g_strconcat (path, "\n\n", _ (archiver->advice), NULL), g_free);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (advice_cb), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
output_finish (gpointer window, gpointer data, const GError *error)
{
  DbaWindow *self = window;
  Output *output = data;
  g_autofree char *name = error == NULL ? g_filename_display_basename (output->written) : NULL;
  gulong n_rows = output->export.n_rows;

  self->output = NULL;
  if (error != NULL)
    dba_ui_report (window, error);
  else if (output->table == NULL)
    announce_backup (self, output, name);
  else
    dba_ui_toast (window,
                  ngettext ("Exported %'lu row to “%s”", "Exported %'lu rows to “%s”", n_rows),
                  n_rows, name);
}

static char *
dup_status (Output *output)
{
  gulong n_rows = (gulong) g_atomic_pointer_get (&output->export.n_rows);

  if (output->table == NULL)
    return g_strdup_printf (_ ("Backing up %s…"), dba_guard_get_name (output->guard));

  return g_strdup_printf (ngettext ("Exporting %s… %'lu row", "Exporting %s… %'lu rows", n_rows),
                          output->table, n_rows);
}

static gboolean
is_open (DbaWindow *self, DbaGuard *guard)
{
  for (guint i = 0; i < self->open->len; i++)
    if (g_str_equal (dba_open_database_get_id (self->open->pdata[i]),
                     dba_core_get_database_id (guard)))
      return TRUE;

  return FALSE;
}

static void
tick_cb (DbaWindow *self, DbaWorkBar *bar)
{
  g_autofree char *status = dup_status (self->output);

  dba_work_bar_set_progress (bar, status, -1);
  if (!is_open (self, ((Output *) self->output)->guard))
    gtk_widget_activate_action (GTK_WIDGET (bar), "work.cancel", NULL);
}

static gboolean
close_request_cb (GtkWidget *bar)
{
  if (dba_work_bar_get_busy (DBA_WORK_BAR (bar)))
    gtk_widget_activate_action (bar, "work.cancel", NULL);

  return FALSE;
}

static DbaWorkBar *
get_bar (DbaWindow *self)
{
  if (self->output_bar == NULL)
    {
      self->output_bar = g_object_new (DBA_TYPE_WORK_BAR, NULL);
      gtk_box_insert_child_after (GTK_BOX (self->main_page), self->output_bar,
                                  GTK_WIDGET (self->panes));
      g_signal_connect_object (self->output_bar, "tick", G_CALLBACK (tick_cb), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self, "close-request", G_CALLBACK (close_request_cb),
                               self->output_bar, G_CONNECT_SWAPPED);
    }

  return DBA_WORK_BAR (self->output_bar);
}

static void
start (DbaWindow *self, const char *path)
{
  static const DbaWork work = { output_run, output_finish, output_free };
  Output *output = g_object_steal_data (G_OBJECT (self), "waiting-output");
  const DbaFormat *format = dba_export_format_find_for_file (path);
  g_autofree char *status = NULL;

  if (output == NULL)
    return;

  output->path = g_strdup (path);
  output->export.format =
      format != NULL && format != dba_format_find ("table") ? format : dba_format_find ("csv");
  self->output = output;
  status = dup_status (output);
  dba_work_bar_start (get_bar (self), status, &work, self, output);
}

static void
chosen_cb (GtkWidget *widget, GFile *file)
{
  if (g_file_peek_path (file) != NULL)
    start (DBA_WINDOW (widget), g_file_peek_path (file));
  else
    dba_ui_toast (widget, _ ("Choose a folder on this computer"));
}

/* The window keeps it until a file is chosen. NULL if another is running. */
static Output *
prepare (DbaWindow *self)
{
  Output *output = NULL;

  if (self->output != NULL)
    {
      dba_ui_toast (GTK_WIDGET (self), _ ("An export or a backup is still running"));
      return NULL;
    }

  output = g_new0 (Output, 1);
  output->guard = g_object_ref (self->current->guard);
  g_object_set_data_full (G_OBJECT (self), "waiting-output", output, output_free);
  return output;
}

void
dba_window_export_table (DbaWindow *self, GVariant *parameter)
{
  g_autoptr (DbaCatalog) catalog =
      dba_connection_dup_catalog (dba_guard_get_connection (self->current->guard));
  g_autofree char *file = NULL;
  const DbaTable *table = NULL;
  const char *schema = NULL;
  const char *name = NULL;
  Output *output = NULL;

  g_variant_get (parameter, "(&s&s)", &schema, &name);
  if (catalog == NULL || (table = dba_catalog_get_table (catalog, schema, name)) == NULL
      || (output = prepare (self)) == NULL)
    return;

  output->table = dba_catalog_dup_table_name (catalog, table);
  output->sql = dba_catalog_dup_rows_query (catalog, table, NULL, 0);
  output->export = (DbaExport){
    .sql = output->sql,
    .timeout_ms = G_MAXUINT,
    .options = { .for_spreadsheet = TRUE, .dialect = catalog->dialect, .table = output->table },
  };
  file = g_strconcat (name, ".csv", NULL);
  dba_ui_choose_save_file (GTK_WIDGET (self), _ ("Export All Rows"), file, chosen_cb);
}

void
dba_window_back_up (DbaWindow *self, GVariant *unused)
{
  const DbaEngine *engine = get_engine (self->current->guard);
  const DbaArchiver *archiver = engine->archiver;
  g_autofree char *name = NULL;

  if (archiver == NULL)
    dba_ui_toast (GTK_WIDGET (self), _ ("A backup is not available on %s"), engine->title);
  else if (archiver->place == DBA_BACKUP_BY_HAND)
    dba_ui_tell (GTK_WIDGET (self), _ ("Backups Are Made on the Server"), _ (archiver->advice));
  else if (prepare (self) != NULL)
    {
      name = dba_files_build_dated_name (dba_guard_get_name (self->current->guard),
                                         archiver->extension);
      if (archiver->place == DBA_BACKUP_HERE)
        dba_ui_choose_save_file (GTK_WIDGET (self), _ ("Back Up"), name, chosen_cb);
      else
        start (self, name);
    }
}
