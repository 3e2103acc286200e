#include "ui/models/dba-provider-row.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-widgets.h"
#include "ui/models/dba-model-rows.h"

#include <glib/gi18n.h>

struct _DbaProviderRow
{
  AdwActionRow parent_instance;
  GCancellable *cancellable;
  char *name;
  const char *title;
};

G_DEFINE_FINAL_TYPE (DbaProviderRow, dba_provider_row, ADW_TYPE_ACTION_ROW)

typedef struct
{
  char *status;
  char *model; /* the one to offer; NULL if none can be used yet */
} Finding;

static void
finding_free (Finding *finding)
{
  g_free (finding->status);
  g_free (finding->model);
  g_free (finding);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Finding, finding_free)

/* The row stands under "On This Computer", so it must say when that is not the whole truth. */
static char *
describe_running (DbaModel *server, const char *name)
{
  DbaModelConfig config = *dba_model_get_config (server);
  g_autoptr (DbaModel) model = NULL;

  config.model = name;
  model = dba_model_new (&config, NULL);

  /* Translators: %s is the name of a model. */
  if (dba_model_is_local (model))
    return g_strdup_printf (_ ("Running · %s"), name);

  return g_strdup_printf (_ ("Running · %s · Questions leave this computer"), name);
}

static void
look_for_server (Finding *finding, DbaModel *model, GCancellable *cancellable)
{
  g_auto (GStrv) names = dba_model_list (model, cancellable, NULL);

  if (names == NULL)
    finding->status = g_strdup (_ ("Not running"));
  else if (names[0] == NULL)
    finding->status = g_strdup (_ ("Running, but it has no models"));
  else
    {
      finding->model = g_strdup (dba_model_get_config (model)->model ?: names[0]);
      finding->status = describe_running (model, finding->model);
    }
}

static char *
describe_config (DbaCore *core, const DbaModelConfig *config)
{
  const char *variable = dba_model_find_key_variable (core, config, config->provider->key_variable);
  g_autofree char *source = NULL;

  if (g_strcmp0 (config->base_url, config->provider->base_url) != 0)
    source = g_strdup (config->base_url);
  else if (variable != NULL)
    source = g_strdup_printf (_ ("Key found in %s"), variable);
  else
    source = g_strdup (_ ("Key entered"));

  return g_strjoin (" · ", source, config->model, NULL);
}

static void
find_worker (GTask *task, gpointer core, gpointer name, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaModel) model = dba_core_open_model (core, name, NULL, cancellable, &error);
  const DbaModelConfig *config = model != NULL ? dba_model_get_config (model) : NULL;
  Finding *finding = g_new0 (Finding, 1);

  if (g_error_matches (error, DBA_ERROR, DBA_ERROR_NO_MODEL))
    finding->status = g_strdup (_ ("Needs an API key"));
  else if (config == NULL)
    finding->status = g_strdup (error->message);
  else if (config->provider->key_variable == NULL && config->provider->base_url != NULL)
    look_for_server (finding, model, cancellable);
  else
    *finding = (Finding){ describe_config (core, config), g_strdup (config->model) };

  g_task_return_pointer (task, finding, (GDestroyNotify) finding_free);
}

static void
add_arrow (DbaProviderRow *self)
{
  g_autofree char *label = g_strdup_printf (_ ("Set Up %s"), self->title);
  GtkWidget *arrow =
      dba_model_row_add_icon (self, "go-next-symbolic", label, "models.open", self->name);

  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (self), arrow);
  /* The row has just named the button after itself. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (arrow), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static void
found_cb (GObject *core, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Finding) finding = g_task_propagate_pointer (G_TASK (result), NULL);
  DbaProviderRow *self = user_data;
  GtkWidget *arrow = NULL;

  /* Cancelled, and so the row is gone. */
  if (finding == NULL)
    return;

  dba_action_row_set_text (self, self->title, finding->status);
  if (finding->model == NULL)
    return;

  dba_model_row_add_use (self, DBA_CORE (core), self->name, finding->model, self->title);
  arrow = adw_action_row_get_activatable_widget (ADW_ACTION_ROW (self));
  gtk_box_reorder_child_after (GTK_BOX (gtk_widget_get_parent (arrow)), arrow,
                               gtk_widget_get_next_sibling (arrow));
}

static void
dba_provider_row_dispose (GObject *object)
{
  DbaProviderRow *self = DBA_PROVIDER_ROW (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_pointer (&self->name, g_free);

  G_OBJECT_CLASS (dba_provider_row_parent_class)->dispose (object);
}

static void
dba_provider_row_class_init (DbaProviderRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = dba_provider_row_dispose;
}

static void
dba_provider_row_init (DbaProviderRow *self)
{
  self->cancellable = g_cancellable_new ();
}

GtkWidget *
dba_provider_row_new (DbaCore *core, const char *name)
{
  DbaProviderRow *self = g_object_new (DBA_TYPE_PROVIDER_ROW, NULL);
  const DbaProvider *provider = dba_providers_find (name);

  self->name = g_strdup (name);
  self->title = provider != NULL ? _ (provider->title) : self->name;
  dba_action_row_set_text (self, self->title, _ ("Checking…"));
  add_arrow (self);
  dba_task_run (core, find_worker, g_strdup (name), g_free, self->cancellable, found_cb, self);
  return GTK_WIDGET (self);
}
