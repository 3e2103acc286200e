#include "ui/preferences/dba-tools-page.h"

#include "app/dba-core-reach.h"
#include "app/dba-core-skills.h"
#include "app/dba-mcp-file.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/preferences/dba-folder-row.h"
#include "ui/preferences/dba-mcp-row.h"
#include "ui/preferences/dba-setting-row.h"

#include <glib/gi18n.h>

#define FIRST_SERVERS                                                                              \
  "{\n"                                                                                            \
  "  \"mcpServers\": {\n"                                                                          \
  "    \"example\": {\n"                                                                           \
  "      \"disabled\": true,\n"                                                                    \
  "      \"command\": \"python3\",\n"                                                              \
  "      \"args\": [\"-m\", \"my_server\"],\n"                                                     \
  "      \"env\": { \"TOKEN\": \"${MY_TOKEN}\" }\n"                                                \
  "    }\n"                                                                                        \
  "  }\n"                                                                                          \
  "}\n"

struct _DbaToolsPage
{
  AdwPreferencesPage parent_instance;

  AdwPreferencesGroup *files_group;
  DbaSettingRow *system_row;
  DbaSettingRow *shell_row;
  DbaSettingRow *any_path_row;
  DbaSettingRow *mcp_row;
  DbaSettingRow *ask_row;
  GtkListBox *server_list;
  GtkListBox *skill_list;

  DbaCore *core;
  GCancellable *reading;
};

G_DEFINE_FINAL_TYPE (DbaToolsPage, dba_tools_page, ADW_TYPE_PREFERENCES_PAGE)

static void
truncate_list (GtkListBox *list, guint n_kept)
{
  for (GtkListBoxRow *row = NULL; (row = gtk_list_box_get_row_at_index (list, (int) n_kept));)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

static AdwActionRow *
append_row (GtkListBox *list, const char *title, const char *subtitle)
{
  GtkWidget *row = adw_action_row_new ();

  dba_action_row_set_text (row, title, subtitle);
  gtk_list_box_append (list, row);
  return ADW_ACTION_ROW (row);
}

static void
append_problem (GtkListBox *list, const char *title, const char *cause)
{
  GtkWidget *icon = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

  gtk_widget_add_css_class (icon, "warning");
  adw_action_row_add_prefix (append_row (list, title, cause), icon);
}

static void
skills_cb (GObject *core, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaSkills) skills = dba_core_load_skills_finish (DBA_CORE (core), result);
  DbaToolsPage *self = data;

  if (skills == NULL)
    return;

  truncate_list (self->skill_list, 0);
  for (guint i = 0; i < skills->all->len; i++)
    {
      const DbaSkill *skill = skills->all->pdata[i];
      g_autofree char *title = g_strconcat ("/", skill->name, NULL);
      g_autofree char *path = skill->path != NULL ? g_filename_display_name (skill->path) : NULL;
      AdwActionRow *row = append_row (self->skill_list, title, skill->description);
      GtkWidget *source = gtk_label_new (dba_skill_get_source_title (skill));

      gtk_widget_add_css_class (source, "dim-label");
      gtk_widget_set_tooltip_text (source, path);
      adw_action_row_add_suffix (row, source);
      adw_action_row_set_subtitle_lines (row, 3);
    }
  for (guint i = 0; i < skills->problems->len; i++)
    append_problem (self->skill_list, _ ("Left Out"), skills->problems->pdata[i]);
}

static void
servers_worker (GTask *task, gpointer core, gpointer unused, GCancellable *cancellable)
{
  GError *error = NULL;
  GPtrArray *entries = dba_mcp_file_read (dba_core_get_settings (core), &error);

  dba_task_return (task, entries, (GDestroyNotify) g_ptr_array_unref, error);
}

/* A row that stays keeps its focus and its test. */
static void
servers_cb (GObject *core, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *cause = error != NULL ? dba_error_describe (error) : NULL;
  DbaToolsPage *self = data;
  guint n = 0;

  if (dba_was_cancelled (result))
    return;

  for (; entries != NULL && n < entries->len; n++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->server_list, (int) n);

      if (DBA_IS_MCP_ROW (row) && dba_mcp_row_update (DBA_MCP_ROW (row), entries->pdata[n]))
        continue;
      truncate_list (self->server_list, n);
      gtk_list_box_append (self->server_list, dba_mcp_row_new (self->core, entries->pdata[n]));
    }

  truncate_list (self->server_list, n);
  if (cause != NULL)
    append_problem (self->server_list, _ ("The List Cannot Be Read"), cause);
}

/* "Files Anywhere" appears only so that it can be undone. */
static void
refresh (DbaToolsPage *self)
{
  DbaSource source =
      dba_settings_get_source (dba_core_get_settings (self->core), "output.allow_any_path");

  gtk_widget_set_visible (GTK_WIDGET (self->any_path_row), source != DBA_SOURCE_DEFAULT);

  dba_cancel_and_renew (&self->reading);
  dba_core_load_skills_async (self->core, self->reading, skills_cb, self);
  dba_task_run (self->core, servers_worker, NULL, NULL, self->reading, servers_cb, self);
}

static void
launch (GTask *task, const char *path, GError *error)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  if (error == NULL)
    g_app_info_launch_default_for_uri (uri, NULL, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
edit_servers_worker (GTask *task, gpointer self, gpointer settings, GCancellable *cancellable)
{
  g_autofree char *path = dba_mcp_file_find (settings);
  GError *error = NULL;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    dba_text_write_file (path, FIRST_SERVERS, &error);
  launch (task, path, error);
}

static void
edit_servers_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_task_run (widget, edit_servers_worker,
                g_object_ref (dba_core_get_settings (DBA_TOOLS_PAGE (widget)->core)),
                g_object_unref, NULL, dba_ui_report_cb, NULL);
}

static void
open_skills_worker (GTask *task, gpointer self, gpointer unused, GCancellable *cancellable)
{
  g_autofree char *folder = dba_files_build_config_path ("skills");
  g_autofree char *inside = g_build_filename (folder, "NAME", NULL);
  GError *error = NULL;

  dba_files_make_parents (inside, &error);
  launch (task, folder, error);
}

static void
open_skills_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_task_run (widget, open_skills_worker, NULL, NULL, NULL, dba_ui_report_cb, NULL);
}

static void
dba_tools_page_dispose (GObject *object)
{
  DbaToolsPage *self = DBA_TOOLS_PAGE (object);

  dba_cancel_and_clear (&self->reading);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_tools_page_parent_class)->dispose (object);
}

static void
dba_tools_page_class_init (DbaToolsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_tools_page_dispose;

  g_type_ensure (DBA_TYPE_SETTING_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/preferences/dba-tools-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, files_group);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, system_row);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, shell_row);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, any_path_row);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, mcp_row);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, ask_row);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, server_list);
  gtk_widget_class_bind_template_child (widget_class, DbaToolsPage, skill_list);
  gtk_widget_class_install_action (widget_class, "tools.edit-servers", NULL, edit_servers_cb);
  gtk_widget_class_install_action (widget_class, "tools.open-skills", NULL, open_skills_cb);
}

static void
dba_tools_page_init (DbaToolsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_tools_page_bind (DbaToolsPage *self, DbaCore *core)
{
  DbaSettingRow *rows[] = { self->system_row, self->shell_row, self->any_path_row, self->mcp_row,
                            self->ask_row };
  DbaSettings *settings = dba_core_get_settings (core);

  self->core = g_object_ref (core);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    dba_setting_row_bind (rows[i], settings);
  adw_preferences_group_add (
      self->files_group,
      dba_folder_row_new (core, _ ("Working Folder"), "safety.work_dir", dba_core_dup_work_folder));
  adw_preferences_group_add (self->files_group,
                             dba_folder_row_new (core, _ ("Exports and Backups"), "output.dir",
                                                 dba_core_dup_output_folder));

  g_signal_connect_object (settings, "changed", G_CALLBACK (refresh), self, G_CONNECT_SWAPPED);
  refresh (self);
}
