/* How a CSV file that opens as a database is read: the choices of an import, over its first rows.
 */

#include "ui/operations/dba-operations.h"

#include "base/dba-error.h"
#include "ui/common/dba-job-bar.h"
#include "ui/common/dba-ui.h"
#include "ui/grid/dba-result-view.h"
#include "ui/operations/dba-import-options.h"

#include <glib/gi18n.h>

#define PREVIEW_ROWS 6

G_DECLARE_FINAL_TYPE (DbaSheetDialog, dba_sheet_dialog, DBA, SHEET_DIALOG, AdwWindow)

struct _DbaSheetDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *window_title;
  GtkWidget *open_button;
  GtkLabel *advice;
  GtkLabel *problem;
  AdwBin *preview;
  DbaImportOptions *options;
  DbaJobBar *reading_bar;

  DbaAddress *address;
  DbaJob *job;
};

G_DEFINE_FINAL_TYPE (DbaSheetDialog, dba_sheet_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  char *path;
  DbaCsvOptions options;
  DbaResult *head;
  GError *error;
} Reading;

static void
reading_free (gpointer data)
{
  Reading *self = data;

  g_clear_object (&self->head);
  g_clear_error (&self->error);
  g_free (self->path);
  g_free (self);
}

/* A column that is in doubt shows as it is written, and is asked about when the file opens. */
static gboolean
read_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **unused)
{
  Reading *self = data;
  g_autoptr (DbaCsv) csv = dba_csv_new (self->path, &self->options, cancellable, &self->error);
  g_autofree DbaValueType *types = NULL;

  if (csv == NULL || !dba_csv_survey (csv, progress, cancellable, &self->error))
    return TRUE;

  types = g_new (DbaValueType, csv->n_columns);
  for (guint i = 0; i < csv->n_columns; i++)
    types[i] = csv->columns[i].is_ambiguous ? DBA_VALUE_TEXT : csv->columns[i].type;
  self->head = dba_csv_fetch_head (csv, types, PREVIEW_ROWS, cancellable, &self->error);

  return TRUE;
}

static void
read_done (gpointer widget, gpointer data)
{
  DbaSheetDialog *self = widget;
  Reading *reading = data;
  const GError *error = reading->error;
  g_autofree char *problem =
      error != NULL ? g_strjoin (" ", error->message, dba_error_get_hint (error), NULL) : NULL;

  gtk_label_set_text (self->problem, problem ?: "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->preview), error == NULL);
  gtk_widget_action_set_enabled (widget, "sheet.open", error == NULL);
  if (error == NULL)
    adw_bin_set_child (self->preview, dba_result_preview_new (reading->head, PREVIEW_ROWS));
  else if (dba_error_is_cancelled (error))
    gtk_window_close (widget);
}

static void
options_changed_cb (DbaSheetDialog *self)
{
  static const DbaJobType type = { read_run, read_done, .free_data = reading_free };
  Reading reading = { g_strdup (self->address->database), dba_import_options_get (self->options) };

  dba_job_start (&self->job, &type, self, g_memdup2 (&reading, sizeof reading));
  dba_job_bar_watch (self->reading_bar, &self->job, _ ("Reading the file…"));
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaSheetDialog *self = DBA_SHEET_DIALOG (widget);
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (self)));
  g_autofree char *before = dba_address_to_url (self->address);
  g_autofree char *after = NULL;

  dba_import_options_apply (self->options, self->address);
  after = dba_address_to_url (self->address);
  gtk_window_destroy (GTK_WINDOW (self));
  gtk_widget_activate_action (parent, "win.open-sheet", "(ss)", before, after);
}

static void
dba_sheet_dialog_unmap (GtkWidget *widget)
{
  dba_job_abandon (&DBA_SHEET_DIALOG (widget)->job);

  GTK_WIDGET_CLASS (dba_sheet_dialog_parent_class)->unmap (widget);
}

static void
dba_sheet_dialog_finalize (GObject *object)
{
  dba_job_abandon (&DBA_SHEET_DIALOG (object)->job);
  dba_address_free (DBA_SHEET_DIALOG (object)->address);

  G_OBJECT_CLASS (dba_sheet_dialog_parent_class)->finalize (object);
}

static void
dba_sheet_dialog_class_init (DbaSheetDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_sheet_dialog_finalize;
  widget_class->unmap = dba_sheet_dialog_unmap;

  g_type_ensure (DBA_TYPE_IMPORT_OPTIONS);
  g_type_ensure (DBA_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/operations/dba-sheet-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, window_title);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, open_button);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, options);
  gtk_widget_class_bind_template_child (widget_class, DbaSheetDialog, reading_bar);
  gtk_widget_class_install_action (widget_class, "sheet.open", NULL, open_cb);
}

static void
dba_sheet_dialog_init (DbaSheetDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_sheet_dialog_present (GtkWidget *parent, const DbaAddress *address, const GError *failure)
{
  DbaSheetDialog *self = g_object_new (dba_sheet_dialog_get_type (), NULL);
  g_autofree char *file = g_filename_display_basename (address->database);
  gboolean is_not_utf8 = failure != NULL && dba_address_get_option (address, "encoding") == NULL
                         && g_strcmp0 (dba_error_get_engine_code (failure), "encoding") == 0;

  self->address = dba_address_copy (address);
  adw_window_title_set_subtitle (self->window_title, file);
  for (const char *const *name = dba_csv_option_names; *name != NULL; name++)
    dba_import_options_choose (self->options, *name, dba_address_get_option (address, *name));

  /* The choice starts at what most spreadsheets save in, for the person to judge by the rows. */
  gtk_widget_set_visible (GTK_WIDGET (self->advice), is_not_utf8);
  if (is_not_utf8)
    dba_import_options_choose (self->options, "encoding", "WINDOWS-1252");

  g_signal_connect_object (self->options, "changed", G_CALLBACK (options_changed_cb), self,
                           G_CONNECT_SWAPPED);
  options_changed_cb (self);
  dba_ui_present (parent, GTK_WINDOW (self));
  gtk_widget_grab_focus (self->open_button);
}
