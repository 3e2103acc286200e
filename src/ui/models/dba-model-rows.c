#include "ui/models/dba-model-rows.h"

#include "llm/dba-prices.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

GtkWidget *
dba_model_row_add_icon (gpointer row, const char *icon_name, const char *label, const char *action,
                        const char *target)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon_name);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (button, "flat");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  dba_ui_set_label (button, label);
  adw_action_row_add_suffix (row, button);
  return button;
}

gboolean
dba_model_is_chosen (DbaCore *core, const char *provider, const char *model)
{
  DbaSettings *settings = dba_core_get_settings (core);
  g_autofree char *set_provider = dba_settings_dup_string (settings, "llm.provider");
  g_autofree char *set_model = dba_settings_dup_for_provider (settings, "llm.model", provider);

  return g_strcmp0 (provider, set_provider) == 0
         && (model == NULL
             || g_strcmp0 (model, set_model ?: dba_prices_get_default_model (provider)) == 0);
}

const char *
dba_model_find_key_variable (DbaCore *core, const DbaModelConfig *config, const char *own_variable)
{
  DbaSettings *settings = dba_core_get_settings (core);
  g_autofree char *general = dba_settings_dup_for_provider (settings, "llm.api_key", config->name);
  g_autofree char *own =
      own_variable != NULL ? dba_settings_dup_variable (settings, own_variable) : NULL;

  if (own != NULL && g_strcmp0 (g_strstrip (own), config->api_key) == 0)
    return own_variable;
  if (general != NULL && g_strcmp0 (g_strstrip (general), config->api_key) == 0)
    return "DBAGENT_API_KEY";

  return NULL;
}

void
dba_model_row_add_use (gpointer row, DbaCore *core, const char *provider, const char *model,
                       const char *title)
{
  g_autofree char *label = g_strdup_printf (_ ("Use %s"), title);
  GtkWidget *widget = NULL;

  if (dba_model_is_chosen (core, provider, model))
    {
      widget = gtk_label_new (_ ("In Use"));
      gtk_widget_add_css_class (widget, "accent");
      gtk_widget_add_css_class (widget, "heading");
      adw_action_row_add_suffix (row, widget);
      return;
    }

  /* A button with a label of its own would take its accessible name from that. */
  widget = g_object_new (GTK_TYPE_BUTTON, "child", gtk_label_new (_ ("Use")), "valign",
                         GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class (widget, "text-button");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (widget), "(ss)", provider, model);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (widget), "models.use");
  dba_ui_set_label (widget, label);
  adw_action_row_add_suffix (row, widget);
}
