#include "ui/models/dba-model-overview.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "llm/dba-llama.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-widgets.h"
#include "ui/models/dba-download-row.h"
#include "ui/models/dba-model-download.h"
#include "ui/models/dba-model-rows.h"
#include "ui/models/dba-provider-row.h"

#include <glib/gi18n.h>

/* What is on this machine. */
typedef struct
{
  GStrv installed;
  char *chosen_file; /* a model in use that lies outside our folder, or NULL */
  GArray *present;   /* of goffset: the unfinished download of each model of the catalog */
  GError *no_program;
  GPtrArray *gateways;
  GError *no_gateways;
} Survey;

struct _DbaModelOverview
{
  AdwBin parent_instance;
  GtkListBox *local_list;
  GtkListBox *server_list;

  GCancellable *cancellable;
  Survey *survey;
};

G_DEFINE_FINAL_TYPE (DbaModelOverview, dba_model_overview, ADW_TYPE_BIN)

static guint downloaded_signal;

static void
survey_free (Survey *survey)
{
  g_strfreev (survey->installed);
  g_free (survey->chosen_file);
  g_array_unref (survey->present);
  g_clear_error (&survey->no_program);
  g_ptr_array_unref (survey->gateways);
  g_clear_error (&survey->no_gateways);
  g_free (survey);
}

static void
survey_worker (GTask *task, gpointer core, gpointer unused, GCancellable *cancellable)
{
  Survey *survey = g_new0 (Survey, 1);
  g_autofree char *chosen =
      dba_settings_dup_for_provider (dba_core_get_settings (core), "llm.model", DBA_PROVIDER_LOCAL);

  survey->installed = dba_local_list_installed ();
  if (chosen != NULL && !g_strv_contains ((const char **) survey->installed, chosen)
      && dba_local_is_installed (chosen))
    survey->chosen_file = g_steal_pointer (&chosen);

  survey->present = g_array_new (FALSE, FALSE, sizeof (goffset));
  for (const DbaLocalModel *const *model = dba_local_get_catalog (); *model != NULL; model++)
    {
      goffset size = dba_local_measure_partial ((*model)->id);

      g_array_append_val (survey->present, size);
    }

  g_free (dba_llama_find_program (&survey->no_program));
  survey->gateways = dba_core_list_gateways (core, &survey->no_gateways) ?: g_ptr_array_new ();
  g_task_return_pointer (task, survey, (GDestroyNotify) survey_free);
}

static void
add_warning (GtkListBox *list, const GError *error)
{
  GtkWidget *row = adw_action_row_new ();
  GtkWidget *icon = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

  gtk_widget_add_css_class (icon, "warning");
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), icon);
  dba_action_row_set_text (row, error->message, dba_error_get_hint (error));
  gtk_list_box_append (list, row);
}

static void
add_installed (DbaModelOverview *self, DbaCore *core, const char *model)
{
  const char *title = dba_local_find (model) != NULL ? dba_local_find (model)->title : model;
  g_autofree char *label = g_strdup_printf (_ ("Delete %s"), title);
  GtkWidget *row = adw_action_row_new ();

  dba_action_row_set_text (row, title, _ ("Downloaded"));
  dba_model_row_add_use (row, core, DBA_PROVIDER_LOCAL, model, title);
  dba_model_row_add_icon (row, "user-trash-symbolic", label, "models.delete", model);
  gtk_list_box_append (self->local_list, row);
}

static void
add_chosen_file (DbaModelOverview *self, DbaCore *core, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  GtkWidget *row = adw_action_row_new ();

  dba_action_row_set_text (row, name, path);
  dba_model_row_add_use (row, core, DBA_PROVIDER_LOCAL, path, name);
  gtk_list_box_append (self->local_list, row);
}

static void
downloaded_cb (DbaModelOverview *self)
{
  g_signal_emit (self, downloaded_signal, 0);
}

/* Only the model that suits this machine, and any that is under way, stands in the open. */
static void
add_downloads (DbaModelOverview *self, DbaCore *core)
{
  const DbaLocalModel *const *catalog = dba_local_get_catalog ();
  g_autoptr (GtkWidget) others = g_object_ref_sink (adw_expander_row_new ());
  gboolean has_others = FALSE;

  for (gsize i = 0; catalog[i] != NULL; i++)
    {
      goffset present = g_array_index (self->survey->present, goffset, i);
      GtkWidget *row = NULL;

      if (g_strv_contains ((const char **) self->survey->installed, catalog[i]->id))
        continue;

      row = dba_download_row_new (core, catalog[i], present);
      g_signal_connect_object (row, "downloaded", G_CALLBACK (downloaded_cb), self,
                               G_CONNECT_SWAPPED);
      if (catalog[i] == dba_local_recommend () || present > 0
          || dba_model_download_find (core, catalog[i]) != NULL)
        gtk_list_box_append (self->local_list, row);
      else
        {
          adw_expander_row_add_row (ADW_EXPANDER_ROW (others), row);
          has_others = TRUE;
        }
    }

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (others), _ ("Other Sizes"));
  if (has_others)
    gtk_list_box_append (self->local_list, others);
}

static void
add_providers (DbaModelOverview *self, DbaCore *core)
{
  g_autofree char *current = dba_settings_dup_string (dba_core_get_settings (core), "llm.provider");

  for (const DbaProvider *const *entry = dba_providers_get_all (); *entry != NULL; entry++)
    {
      const DbaProvider *provider = *entry;

      /* A server without a name has a row only when a flag or a file has given its address. */
      if (provider->key_variable != NULL
          || (provider->base_url == NULL && g_strcmp0 (provider->id, current) == 0))
        gtk_list_box_append (self->server_list, dba_provider_row_new (core, provider->id));
      else if (provider->url_variable != NULL)
        gtk_list_box_append (self->local_list, dba_provider_row_new (core, provider->id));
    }

  for (guint i = 0; i < self->survey->gateways->len; i++)
    {
      const DbaGateway *gateway = self->survey->gateways->pdata[i];

      gtk_list_box_append (self->server_list, dba_provider_row_new (core, gateway->name));
    }
}

static void
surveyed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Survey *survey = g_task_propagate_pointer (G_TASK (result), NULL);
  DbaModelOverview *self = user_data;
  DbaCore *core = DBA_CORE (source);

  /* Cancelled: the page is gone, or is looking again. */
  if (survey == NULL)
    return;

  g_clear_pointer (&self->survey, survey_free);
  self->survey = survey;
  dba_widget_empty (self->local_list);
  dba_widget_empty (self->server_list);

  if (survey->chosen_file != NULL)
    add_chosen_file (self, core, survey->chosen_file);
  for (char **model = survey->installed; *model != NULL; model++)
    add_installed (self, core, *model);
  add_downloads (self, core);
  if (survey->no_program != NULL)
    add_warning (self->local_list, survey->no_program);

  add_providers (self, core);
  if (survey->no_gateways != NULL)
    add_warning (self->server_list, survey->no_gateways);
}

void
dba_model_overview_load (DbaModelOverview *self, DbaCore *core)
{
  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (core, survey_worker, NULL, NULL, self->cancellable, surveyed_cb, self);
}

const DbaGateway *
dba_model_overview_find_gateway (DbaModelOverview *self, const char *name)
{
  for (guint i = 0; self->survey != NULL && i < self->survey->gateways->len; i++)
    {
      const DbaGateway *gateway = self->survey->gateways->pdata[i];

      if (g_str_equal (gateway->name, name))
        return gateway;
    }

  return NULL;
}

static void
dba_model_overview_dispose (GObject *object)
{
  DbaModelOverview *self = DBA_MODEL_OVERVIEW (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_pointer (&self->survey, survey_free);

  G_OBJECT_CLASS (dba_model_overview_parent_class)->dispose (object);
}

static void
dba_model_overview_class_init (DbaModelOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_model_overview_dispose;

  downloaded_signal = g_signal_new ("downloaded", DBA_TYPE_MODEL_OVERVIEW, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/models/dba-model-overview.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaModelOverview, local_list);
  gtk_widget_class_bind_template_child (widget_class, DbaModelOverview, server_list);
}

static void
dba_model_overview_init (DbaModelOverview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
