#include "ui/models/dba-model-download.h"

#include "base/dba-task.h"
#include "llm/dba-download.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

struct _DbaModelDownload
{
  GObject parent_instance;
  DbaCore *core;
  const DbaLocalModel *model;
  char *earlier_choice;
  GCancellable *cancellable;
  GWeakRef window;
  GError *error;

  GMutex lock; /* for the rest */
  goffset done;
  goffset size;
};

G_DEFINE_FINAL_TYPE (DbaModelDownload, dba_model_download, G_TYPE_OBJECT)

static guint progress_signal;
static guint finished_signal;

static void
dba_model_download_finalize (GObject *object)
{
  DbaModelDownload *self = DBA_MODEL_DOWNLOAD (object);

  g_object_unref (self->core);
  g_free (self->earlier_choice);
  g_object_unref (self->cancellable);
  g_weak_ref_clear (&self->window);
  g_clear_error (&self->error);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_model_download_parent_class)->finalize (object);
}

static void
dba_model_download_class_init (DbaModelDownloadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_model_download_finalize;

  progress_signal = g_signal_new ("progress", DBA_TYPE_MODEL_DOWNLOAD, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
  finished_signal = g_signal_new ("finished", DBA_TYPE_MODEL_DOWNLOAD, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_model_download_init (DbaModelDownload *self)
{
  self->cancellable = g_cancellable_new ();
  g_mutex_init (&self->lock);
}

static char *
dup_choice (DbaCore *core)
{
  g_autofree char *provider =
      dba_settings_dup_string (dba_core_get_settings (core), "llm.provider");
  g_autofree char *model = dba_settings_dup_string (dba_core_get_settings (core), "llm.model");

  return g_strjoin ("/", provider, model, NULL);
}

static void
progress_cb (goffset done, goffset size, gpointer user_data)
{
  DbaModelDownload *self = user_data;

  g_mutex_lock (&self->lock);
  self->done = done;
  self->size = size;
  g_mutex_unlock (&self->lock);

  dba_signal_emit_on_main (self, progress_signal);
}

static gboolean
download (DbaModelDownload *self, GError **error)
{
  g_autoptr (DbaDownload) file = dba_download_prepare (self->model->id, self->cancellable, error);
  g_autofree char *choice = NULL;

  if (file == NULL || !dba_download_run (file, progress_cb, self, self->cancellable, error))
    return FALSE;

  choice = dup_choice (self->core);
  return !g_str_equal (choice, self->earlier_choice)
         || dba_core_save_model (self->core, DBA_PROVIDER_LOCAL, file->model, error);
}

static void
download_worker (GTask *task, gpointer source, gpointer unused, GCancellable *cancellable)
{
  GError *error = NULL;

  download (source, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
downloaded_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaModelDownload *self = DBA_MODEL_DOWNLOAD (source);
  g_autoptr (GtkWidget) window = g_weak_ref_get (&self->window);
  gboolean watched = g_signal_has_handler_pending (self, finished_signal, 0, FALSE);

  g_task_propagate_pointer (G_TASK (result), &self->error);
  g_object_set_data (G_OBJECT (self->core), self->model->source, NULL);
  g_signal_emit (self, finished_signal, 0);

  if (window != NULL && self->error == NULL)
    dba_ui_toast (window, _ ("%s has been downloaded"), self->model->title);
  else if (window != NULL && !watched)
    dba_ui_report (window, self->error);
}

DbaModelDownload *
dba_model_download_start (DbaCore *core, const DbaLocalModel *model, GtkWindow *window)
{
  g_autoptr (DbaModelDownload) self = g_object_new (DBA_TYPE_MODEL_DOWNLOAD, NULL);

  self->core = g_object_ref (core);
  self->model = model;
  self->earlier_choice = dup_choice (core);
  g_weak_ref_init (&self->window, window);
  g_signal_connect_object (window, "unrealize", G_CALLBACK (dba_model_download_cancel), self,
                           G_CONNECT_SWAPPED);

  /* The task keeps it alive. */
  g_object_set_data (G_OBJECT (core), model->source, self);
  dba_task_run (self, download_worker, NULL, NULL, NULL, downloaded_cb, NULL);
  return self;
}

DbaModelDownload *
dba_model_download_find (DbaCore *core, const DbaLocalModel *model)
{
  return g_object_get_data (G_OBJECT (core), model->source);
}

void
dba_model_download_cancel (DbaModelDownload *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
dba_model_download_get_progress (DbaModelDownload *self, goffset *done, goffset *size)
{
  g_mutex_lock (&self->lock);
  *done = self->done;
  *size = self->size;
  g_mutex_unlock (&self->lock);
}

const GError *
dba_model_download_get_error (DbaModelDownload *self)
{
  return self->error;
}
