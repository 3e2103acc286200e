#include "ui/preferences/dba-preferences.h"

#include "app/dba-config-file.h"
#include "app/dba-core-search.h"
#include "app/dba-text.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/models/dba-model-dialog.h"
#include "ui/preferences/dba-indexing-row.h"
#include "ui/preferences/dba-setting-row.h"
#include "ui/preferences/dba-theme-grid.h"
#include "ui/preferences/dba-tools-page.h"
#include "ui/preferences/dba-trusted-folders.h"

#include <glib/gi18n.h>

#define DBA_TYPE_PREFERENCES (dba_preferences_get_type ())
G_DECLARE_FINAL_TYPE (DbaPreferences, dba_preferences, DBA, PREFERENCES, AdwPreferencesWindow)

struct _DbaPreferences
{
  AdwPreferencesWindow parent_instance;

  DbaCore *core;

  AdwPreferencesGroup *theme_group;
  AdwPreferencesGroup *search_group;
  AdwPreferencesGroup *trust_group;
  AdwPreferencesGroup *warnings_group;
  AdwPreferencesRow *warnings_row;
  AdwActionRow *model_row;
  AdwActionRow *file_row;
  GtkWidget *redis_password_row;
  DbaToolsPage *tools_page;
};

G_DEFINE_FINAL_TYPE (DbaPreferences, dba_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static const struct
{
  const char *id;
  const char *shown_if_set; /* what belongs to a connection appears only so that it can be undone */
} setting_rows[] = {
  { "max_rows_row" },
  { "data_limit_row" },
  { "max_rounds_row" },
  { "max_repairs_row" },
  { "votes_row" },
  { "timeout_row" },
  { "large_tables_row" },
  { "embed_model_row" },
  { "embed_provider_row" },
  { "redis_row" },
  { "cache_items_row" },
  { "cache_seconds_row" },
  { "redis_seconds_row" },
  { "mask_pii_row" },
  { "mask_row" },
  { "scope_row", "safety.scope" },
  { "allow_writes_row", "safety.allow_writes" },
  { "assume_yes_row", "safety.assume_yes" },
  { "audit_file_row" },
};

static GtkWidget *
get_setting_row (DbaPreferences *self, gsize index)
{
  return GTK_WIDGET (gtk_widget_get_template_child (GTK_WIDGET (self), DBA_TYPE_PREFERENCES,
                                                    setting_rows[index].id));
}

static void
show_model (DbaPreferences *self, DbaSettings *settings)
{
  g_autofree char *provider = dba_settings_dup_string (settings, "llm.provider");
  g_autofree char *model = dba_settings_dup_string (settings, "llm.model");
  const DbaProvider *built_in = provider != NULL ? dba_providers_find (provider) : NULL;
  const char *title = built_in != NULL ? _ (built_in->title) : provider;
  g_autofree char *in_use =
      model != NULL ? g_strjoin (" · ", model, title, NULL) : g_strdup (title);

  dba_action_row_set_text (self->model_row, NULL,
                           provider != NULL ? in_use : _ ("None has been set up"));
}

static void
show_files (DbaPreferences *self, DbaSettings *settings)
{
  g_auto (GStrv) warnings = dba_settings_dup_warnings (settings);
  g_autofree char *lines = g_strjoinv ("\n\n", warnings);
  g_autofree char *text = g_utf8_make_valid (lines, -1);
  g_autofree char *path = dba_config_file_find ();

  dba_action_row_set_text (self->file_row, NULL, path);
  gtk_widget_set_visible (GTK_WIDGET (self->warnings_group), warnings[0] != NULL);
  adw_preferences_row_set_title (self->warnings_row, text);
}

/* Saved, what a flag or a folder allows for now would be allowed everywhere. */
static void
show_if_set (GtkWidget *row, DbaSource source)
{
  gtk_widget_set_visible (row, source != DBA_SOURCE_DEFAULT);
  gtk_widget_set_sensitive (row, source == DBA_SOURCE_USER_FILE || source == DBA_SOURCE_SAVED);
}

static void
update (DbaPreferences *self)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autofree char *source = dba_setting_row_describe_source (settings, "ui.theme");
  g_autofree char *description = source != NULL ? g_markup_escape_text (source, -1) : NULL;
  g_autofree char *redis_url = dba_settings_dup_string (settings, "schema.redis_url");

  adw_preferences_group_set_description (self->theme_group, description);
  show_model (self, settings);
  show_files (self, settings);
  gtk_widget_set_visible (self->redis_password_row, redis_url != NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (setting_rows); i++)
    if (setting_rows[i].shown_if_set != NULL)
      show_if_set (get_setting_row (self, i),
                   dba_settings_get_source (settings, setting_rows[i].shown_if_set));
}

static void
choose_model_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_model_dialog_present (widget, DBA_PREFERENCES (widget)->core);
}

static void
open_file_worker (GTask *task, gpointer self, gpointer unused, GCancellable *cancellable)
{
  g_autofree char *path = dba_config_file_find ();
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  GError *error = NULL;

  /* An empty file has no type that an editor claims. */
  if (g_file_test (path, G_FILE_TEST_EXISTS)
      || dba_text_write_file (path, "# “dbagent config” shows every setting.\n", &error))
    g_app_info_launch_default_for_uri (uri, NULL, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
open_file_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_task_run (widget, open_file_worker, NULL, NULL, NULL, dba_ui_report_cb, NULL);
}

static void
redis_password_worker (GTask *task, gpointer self, gpointer password, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_core_save_redis_password (DBA_PREFERENCES (self)->core, password, cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
redis_password_cb (DbaPreferences *self, GtkEditable *row)
{
  dba_task_run (self, redis_password_worker, g_strdup (gtk_editable_get_text (row)), g_free, NULL,
                dba_ui_report_cb, NULL);
}

static void
reload_worker (GTask *task, gpointer self, gpointer settings, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_settings_reload (settings, &error);
  dba_task_return (task, NULL, NULL, error);
}

/* The person may be coming back from editing a file. */
static void
active_cb (DbaPreferences *self)
{
  if (gtk_window_is_active (GTK_WINDOW (self)))
    dba_task_run (self, reload_worker, dba_core_get_settings (self->core), NULL, NULL,
                  dba_ui_report_cb, NULL);
}

static void
dba_preferences_finalize (GObject *object)
{
  g_clear_object (&DBA_PREFERENCES (object)->core);

  G_OBJECT_CLASS (dba_preferences_parent_class)->finalize (object);
}

static void
dba_preferences_class_init (DbaPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_preferences_finalize;

  g_type_ensure (DBA_TYPE_SETTING_ROW);
  g_type_ensure (DBA_TYPE_TOOLS_PAGE);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/dbagent/App/ui/preferences/dba-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, theme_group);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, trust_group);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, warnings_group);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, warnings_row);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, model_row);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, file_row);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, search_group);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, redis_password_row);
  gtk_widget_class_bind_template_child (widget_class, DbaPreferences, tools_page);
  gtk_widget_class_bind_template_callback (widget_class, redis_password_cb);
  for (gsize i = 0; i < G_N_ELEMENTS (setting_rows); i++)
    gtk_widget_class_bind_template_child_full (widget_class, setting_rows[i].id, FALSE, 0);

  gtk_widget_class_install_action (widget_class, "preferences.choose-model", NULL, choose_model_cb);
  gtk_widget_class_install_action (widget_class, "preferences.open-file", NULL, open_file_cb);
}

static void
dba_preferences_init (DbaPreferences *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_preferences_present (GtkWidget *parent, DbaCore *core)
{
  DbaPreferences *self = g_object_new (DBA_TYPE_PREFERENCES, NULL);
  DbaSettings *settings = dba_core_get_settings (core);

  self->core = g_object_ref (core);
  adw_preferences_group_add (self->theme_group, dba_theme_grid_new (settings));
  adw_preferences_group_add (self->search_group, dba_indexing_row_new (core));
  adw_preferences_group_add (self->trust_group, dba_trusted_folders_new (settings));
  dba_tools_page_bind (self->tools_page, core);
  for (gsize i = 0; i < G_N_ELEMENTS (setting_rows); i++)
    dba_setting_row_bind (DBA_SETTING_ROW (get_setting_row (self, i)), settings);

  update (self);
  g_signal_connect_object (settings, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (active_cb), NULL);

  dba_ui_present (parent, GTK_WINDOW (self));
}
