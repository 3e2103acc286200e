#include "ui/models/dba-download-row.h"

#include "base/dba-error.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/models/dba-model-download.h"
#include "ui/models/dba-model-rows.h"

#include <glib/gi18n.h>

struct _DbaDownloadRow
{
  AdwActionRow parent_instance;
  GtkWidget *start_button;
  GtkLabel *start_label;
  GtkWidget *running;
  GtkProgressBar *bar;
  GtkWidget *pause_button;

  DbaCore *core;
  const DbaLocalModel *model;
  goffset present;
  goffset size; /* the catalog's figure, until the hub has given its own */
};

G_DEFINE_FINAL_TYPE (DbaDownloadRow, dba_download_row, ADW_TYPE_ACTION_ROW)

static guint downloaded_signal;

static char *
describe (DbaDownloadRow *self)
{
  g_autofree char *size = g_format_size (self->size);
  g_autofree char *present = g_format_size (self->present);

  if (self->present > 0)
    return g_strdup_printf (_ ("Paused at %s of %s"), present, size);
  if (self->model == dba_local_recommend ())
    return g_strdup_printf (_ ("%s download · Recommended for this computer"), size);

  return g_strdup_printf (_ ("%s download · For %u GB of memory"), size, self->model->memory_gb);
}

static void
show_idle (DbaDownloadRow *self, const GError *error)
{
  g_autofree char *text = error != NULL ? dba_error_describe (error) : describe (self);
  const char *verb = self->present > 0 ? _ ("Resume") : _ ("Download");
  gboolean had_focus = gtk_widget_has_focus (self->pause_button);

  dba_action_row_set_text (self, self->model->title, text);
  gtk_label_set_text (self->start_label, error != NULL ? _ ("Try Again") : verb);
  gtk_widget_set_visible (self->start_button, TRUE);
  if (had_focus)
    gtk_widget_grab_focus (self->start_button);
  gtk_widget_set_visible (self->running, FALSE);
}

static void
progress_cb (DbaDownloadRow *self, DbaModelDownload *download)
{
  g_autofree char *done_text = NULL;
  g_autofree char *size_text = NULL;
  g_autofree char *text = NULL;
  goffset done = 0;
  goffset size = 0;

  dba_model_download_get_progress (download, &done, &size);
  done_text = g_format_size (done);
  size_text = g_format_size (size);
  /* Translators: as in "1.2 GB of 2.7 GB". */
  text = g_strdup_printf (_ ("%s of %s"), done_text, size_text);

  if (size > 0)
    {
      self->present = done;
      self->size = size;
    }
  dba_action_row_set_text (self, self->model->title, size > 0 ? text : _ ("Connecting…"));
  gtk_progress_bar_set_fraction (self->bar, size > 0 ? (double) done / size : 0);
}

static void
finished_cb (DbaDownloadRow *self, DbaModelDownload *download)
{
  const GError *error = dba_model_download_get_error (download);

  g_signal_handlers_disconnect_by_data (download, self);
  progress_cb (self, download);
  if (error == NULL)
    g_signal_emit (self, downloaded_signal, 0);
  else
    show_idle (self, dba_error_is_cancelled (error) ? NULL : error);
}

static void
follow (DbaDownloadRow *self, DbaModelDownload *download)
{
  g_signal_connect_object (download, "progress", G_CALLBACK (progress_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (download, "finished", G_CALLBACK (finished_cb), self, G_CONNECT_SWAPPED);
  gtk_widget_set_visible (self->running, TRUE);
  gtk_widget_set_visible (self->start_button, FALSE);
  progress_cb (self, download);
}

static void
start_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaDownloadRow *self = DBA_DOWNLOAD_ROW (widget);
  GtkWindow *window = gtk_window_get_transient_for (GTK_WINDOW (gtk_widget_get_root (widget)));

  if (dba_model_download_find (self->core, self->model) == NULL)
    follow (self, dba_model_download_start (self->core, self->model, window));
  gtk_widget_grab_focus (self->pause_button);
}

static void
pause_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaDownloadRow *self = DBA_DOWNLOAD_ROW (widget);
  DbaModelDownload *download = dba_model_download_find (self->core, self->model);

  if (download != NULL)
    dba_model_download_cancel (download);
}

static void
dba_download_row_dispose (GObject *object)
{
  g_clear_object (&DBA_DOWNLOAD_ROW (object)->core);

  G_OBJECT_CLASS (dba_download_row_parent_class)->dispose (object);
}

static void
dba_download_row_class_init (DbaDownloadRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_download_row_dispose;

  downloaded_signal = g_signal_new ("downloaded", DBA_TYPE_DOWNLOAD_ROW, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "download.start", NULL, start_cb);
  gtk_widget_class_install_action (widget_class, "download.pause", NULL, pause_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/models/dba-download-row.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaDownloadRow, start_button);
  gtk_widget_class_bind_template_child (widget_class, DbaDownloadRow, start_label);
  gtk_widget_class_bind_template_child (widget_class, DbaDownloadRow, running);
  gtk_widget_class_bind_template_child (widget_class, DbaDownloadRow, bar);
  gtk_widget_class_bind_template_child (widget_class, DbaDownloadRow, pause_button);
}

static void
dba_download_row_init (DbaDownloadRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_download_row_new (DbaCore *core, const DbaLocalModel *model, goffset present)
{
  DbaDownloadRow *self = g_object_new (DBA_TYPE_DOWNLOAD_ROW, NULL);
  DbaModelDownload *download = dba_model_download_find (core, model);
  g_autofree char *label = g_strdup_printf (_ ("Download %s"), model->title);

  self->core = g_object_ref (core);
  self->model = model;
  self->present = present;
  self->size = model->size;
  dba_ui_set_label (self->start_button, label);
  if (model == dba_local_recommend ())
    gtk_widget_add_css_class (self->start_button, "suggested-action");

  if (download != NULL)
    follow (self, download);
  else
    show_idle (self, NULL);

  return GTK_WIDGET (self);
}
