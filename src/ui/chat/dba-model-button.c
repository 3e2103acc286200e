#include "ui/chat/dba-model-button.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"

#include <glib/gi18n.h>

struct _DbaModelButton
{
  AdwBin parent_instance;

  GtkLabel *model_label;

  DbaCore *core;
  GCancellable *cancellable;
  gboolean needs_model;
};

G_DEFINE_FINAL_TYPE (DbaModelButton, dba_model_button, ADW_TYPE_BIN)

static guint model_changed_signal;

static char *
describe_model (const char *provider_name, const char *model)
{
  const DbaProvider *provider = dba_providers_find (provider_name);
  const char *title = provider != NULL ? _ (provider->title) : provider_name;
  g_autofree char *name = dba_model_dup_title (provider_name, model);
  g_autofree char *text = name != NULL ? g_strjoin (" · ", name, title, NULL) : g_strdup (title);

  return g_utf8_make_valid (text, -1);
}

/* Opening the model may wake the keyring, so the settings are taken at their word where they can
 * be. Without them, a key in the environment may still name a model. */
static void
find_model_worker (GTask *task, gpointer source, gpointer core, GCancellable *cancellable)
{
  g_autofree char *provider =
      dba_settings_dup_string (dba_core_get_settings (core), "llm.provider");
  g_autofree char *name = dba_settings_dup_string (dba_core_get_settings (core), "llm.model");
  g_autoptr (DbaModel) model = NULL;
  GError *error = NULL;

  if (provider != NULL)
    g_task_return_pointer (task, describe_model (provider, name), g_free);
  else if ((model = dba_core_open_model (core, NULL, NULL, cancellable, &error)) == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (
        task,
        describe_model (dba_model_get_config (model)->name, dba_model_get_config (model)->model),
        g_free);
}

static void
find_model_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaModelButton *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = g_task_propagate_pointer (G_TASK (result), &error);

  if (dba_error_is_cancelled (error))
    return;

  self->needs_model = g_error_matches (error, DBA_ERROR, DBA_ERROR_NO_MODEL);
  gtk_label_set_text (self->model_label, text ?: _ ("No model"));
  g_signal_emit (self, model_changed_signal, 0);
}

static void
settings_changed_cb (DbaModelButton *self)
{
  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (NULL, find_model_worker, g_object_ref (self->core), g_object_unref,
                self->cancellable, find_model_cb, self);
}

static void
dba_model_button_dispose (GObject *object)
{
  DbaModelButton *self = DBA_MODEL_BUTTON (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_model_button_parent_class)->dispose (object);
}

static void
dba_model_button_class_init (DbaModelButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_model_button_dispose;
  model_changed_signal = g_signal_new ("model-changed", DBA_TYPE_MODEL_BUTTON, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-model-button.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaModelButton, model_label);
}

static void
dba_model_button_init (DbaModelButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_model_button_set_core (DbaModelButton *self, DbaCore *core)
{
  self->core = g_object_ref (core);
  g_signal_connect_object (dba_core_get_settings (core), "changed",
                           G_CALLBACK (settings_changed_cb), self, G_CONNECT_SWAPPED);
  settings_changed_cb (self);
}

gboolean
dba_model_button_needs_model (DbaModelButton *self)
{
  return self->needs_model;
}
