/* What the import dialog does off the main loop: it reads the file, fetches its first rows, and
 * imports it. A fault in the file is shown in the dialog, beside the choices that may mend it. */

#include "ui/operations/dba-import-dialog-private.h"

#include "base/dba-error.h"
#include "ui/common/dba-ui.h"
#include "ui/grid/dba-result-view.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaGuard *guard;
  char *path;
  DbaCsvOptions options;
  DbaCatalog *catalog;
  DbaCsv *csv;
  DbaValueType *types;
  DbaResult *head;
  GError *error;
} Reading;

static void
reading_free (gpointer data)
{
  Reading *self = data;

  g_clear_object (&self->guard);
  g_clear_object (&self->head);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_clear_pointer (&self->csv, dba_csv_unref);
  g_clear_error (&self->error);
  g_free (self->types);
  g_free (self->path);
  g_free (self);
}

static gboolean
read_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **unused)
{
  Reading *self = data;

  self->catalog = dba_connection_load_catalog (dba_guard_get_connection (self->guard), TRUE,
                                               cancellable, &self->error);
  if (self->catalog != NULL
      && (self->csv = dba_csv_new (self->path, &self->options, cancellable, &self->error)) != NULL)
    dba_csv_survey (self->csv, progress, cancellable, &self->error);

  return TRUE;
}

static void
read_done (gpointer widget, gpointer data)
{
  DbaImportDialog *self = widget;
  Reading *reading = data;

  if (dba_error_is_cancelled (reading->error))
    gtk_window_close (GTK_WINDOW (self));
  else if (reading->error != NULL)
    {
      dba_import_columns_show (self->columns, NULL);
      adw_bin_set_child (self->preview, NULL);
      dba_import_dialog_show_problem (self, reading->error);
    }
  else
    {
      g_clear_pointer (&self->catalog, dba_catalog_unref);
      self->catalog = g_steal_pointer (&reading->catalog);
      self->csv = g_steal_pointer (&reading->csv);
      dba_import_dialog_plan (self);
    }
}

void
dba_import_dialog_read (DbaImportDialog *self)
{
  static const DbaJobType type = { read_run, read_done, .free_data = reading_free };
  Reading *reading = g_new (Reading, 1);

  *reading = (Reading){ g_object_ref (self->guard), g_strdup (self->path),
                        dba_import_options_get (self->options) };
  g_clear_pointer (&self->csv, dba_csv_unref);
  dba_import_dialog_plan (self);
  dba_job_start (&self->job, &type, self, reading);
  dba_job_bar_watch (self->reading_bar, &self->job, _ ("Reading the file…"));
}

static gboolean
preview_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **unused)
{
  Reading *self = data;

  self->head = dba_csv_fetch_head (self->csv, self->types, DBA_IMPORT_PREVIEW_ROWS, cancellable,
                                   &self->error);
  return TRUE;
}

static void
preview_done (gpointer widget, gpointer data)
{
  DbaImportDialog *self = widget;
  Reading *reading = data;

  if (reading->head != NULL)
    adw_bin_set_child (self->preview,
                       dba_result_preview_new (reading->head, DBA_IMPORT_PREVIEW_ROWS));
  else
    dba_import_dialog_show_problem (self, reading->error);
}

void
dba_import_dialog_load_preview (DbaImportDialog *self, const DbaValueType *types)
{
  static const DbaJobType type = { preview_run, preview_done, .free_data = reading_free };
  Reading *reading = g_new0 (Reading, 1);

  reading->csv = dba_csv_ref (self->csv);
  reading->types = g_memdup2 (types, self->csv->n_columns * sizeof *types);
  dba_job_start (&self->job, &type, self, reading);
}

typedef struct
{
  DbaGuard *guard;
  DbaImport *import;
  DbaProgress progress;
  guint64 n_rows;
} Loading;

static void
loading_free (gpointer data)
{
  Loading *self = data;

  dba_import_free (self->import);
  g_object_unref (self->guard);
  g_free (self);
}

static void
load_run (gpointer data, GCancellable *cancellable, GError **error)
{
  Loading *self = data;
  DbaImportRequest request = { .by_person = TRUE, .progress = &self->progress };

  dba_guard_import (self->guard, self->import, &request, &self->n_rows, cancellable, error);
}

static void
load_finish (gpointer page, gpointer data, const GError *error)
{
  DbaImportDialog *self = page;
  Loading *loading = data;
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  gulong n_rows = loading->n_rows;

  self->progress = NULL;
  gtk_widget_set_sensitive (self->form, TRUE);
  if (error != NULL)
    {
      dba_import_dialog_plan (self);
      if (!g_error_matches (error, DBA_ERROR, DBA_ERROR_DISCONNECTED))
        dba_ui_toast (GTK_WIDGET (self), _ ("Nothing was imported"));
      if (!dba_error_is_cancelled (error))
        dba_import_dialog_show_problem (self, error);
      return;
    }

  gtk_window_destroy (GTK_WINDOW (self));
  if (parent == NULL)
    return;

  dba_ui_toast (parent,
                ngettext ("Imported %'lu row into “%s”", "Imported %'lu rows into “%s”", n_rows),
                n_rows, loading->import->name);
  gtk_widget_activate_action (parent, "win.browse-table", "(ss)", loading->import->schema,
                              loading->import->name);
}

void
dba_import_dialog_run (DbaImportDialog *self)
{
  static const DbaWork work = { load_run, load_finish, loading_free };
  Loading *loading = g_new (Loading, 1);

  *loading = (Loading){ g_object_ref (self->guard), g_steal_pointer (&self->import) };
  self->progress = &loading->progress;
  gtk_widget_set_sensitive (self->form, FALSE);
  dba_import_dialog_show_problem (self, NULL);
  dba_work_bar_start (self->work_bar, _ ("Importing…"), &work, self, loading);
}
