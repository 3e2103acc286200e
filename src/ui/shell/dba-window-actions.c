/* The "win." actions, through which menus, shortcuts and the panes reach each other. */

#include "config.h"

#include "ui/shell/dba-window-private.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "ui/common/dba-ui.h"
#include "ui/connect/dba-connect-dialog.h"
#include "ui/models/dba-model-dialog.h"
#include "ui/operations/dba-operations.h"
#include "ui/preferences/dba-preferences.h"
#include "ui/safety/dba-safety.h"
#include "ui/workspace/dba-tab.h"

#include <glib/gi18n.h>

static const char *
get_text (GVariant *parameter)
{
  return g_variant_get_string (parameter, NULL);
}

static void
show_table (DbaWindow *self, GVariant *table,
            void (*show) (DbaWorkspace *, const char *, const char *))
{
  const char *schema = NULL;
  const char *name = NULL;

  g_variant_get (table, "(&s&s)", &schema, &name);
  show (self->workspace, schema, name);
  dba_panes_show_workspace (self->panes);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  dba_window_open_file (DBA_WINDOW (widget), file);
}

static void
ask_cb (DbaWindow *self, GVariant *parameter)
{
  dba_panes_show_chat (self->panes);
  dba_chat_pane_ask (self->chat, get_text (parameter));
}

static void
add_example_cb (DbaWindow *self, GVariant *parameter)
{
  dba_chat_pane_propose_example (self->chat, get_text (parameter), G_MAXUINT);
}

static void
draft_cb (DbaWindow *self, GVariant *parameter)
{
  dba_panes_show_chat (self->panes);
  dba_chat_pane_draft (self->chat, parameter != NULL ? get_text (parameter) : "");
}

static void
new_conversation_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_show_conversation (self, NULL);
  draft_cb (self, NULL);
}

static void
open_conversation_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_open_conversation (self, get_text (parameter));
}

static void
open_sql_cb (DbaWindow *self, GVariant *parameter)
{
  dba_workspace_open_sql (self->workspace, parameter != NULL ? get_text (parameter) : "", FALSE);
  dba_panes_show_workspace (self->panes);
}

static void
run_sql_cb (DbaWindow *self, GVariant *parameter)
{
  dba_workspace_open_sql (self->workspace, get_text (parameter), TRUE);
  dba_panes_show_workspace (self->panes);
}

static void
browse_table_cb (DbaWindow *self, GVariant *parameter)
{
  show_table (self, parameter, dba_workspace_browse_table);
}

static void
show_structure_cb (DbaWindow *self, GVariant *parameter)
{
  show_table (self, parameter, dba_workspace_show_structure);
}

static void
show_diagram_cb (DbaWindow *self, GVariant *parameter)
{
  show_table (self, parameter, dba_workspace_show_diagram);
}

/* Takes @state. */
static void
open_tab (DbaWindow *self, JsonObject *state)
{
  dba_workspace_open_tab (self->workspace, state);
  dba_window_show_workspace (self);
  json_object_unref (state);
}

static void
open_tab_cb (DbaWindow *self, GVariant *parameter)
{
  JsonObject *state = dba_json_parse_object (get_text (parameter), -1, NULL);

  if (state != NULL)
    open_tab (self, state);
}

static void
show_welcome_cb (DbaWindow *self, GVariant *parameter)
{
  if (self->current == NULL)
    dba_window_show_welcome (self, NULL);
}

static void
show_health_cb (DbaWindow *self, GVariant *parameter)
{
  open_tab (self, dba_tab_state_new ("health", _ ("Health")));
}

static void
show_dictionary_cb (DbaWindow *self, GVariant *parameter)
{
  open_tab (self, dba_tab_state_new ("document", _ ("Data Dictionary")));
}

static void
show_knowledge_cb (DbaWindow *self, GVariant *parameter)
{
  open_tab (self, dba_tab_state_new ("knowledge", _ ("Knowledge")));
}

static void
open_database_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_open (self, dba_opening_new (self->core, get_text (parameter)));
}

static void
switch_database_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_switch_database (self, get_text (parameter));
}

static void
close_database_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_close_database (self, get_text (parameter));
}

static void
open_demo_cb (DbaWindow *self, GVariant *parameter)
{
  DbaOpening *opening = dba_opening_new (self->core, NULL);

  opening->demo = TRUE;
  dba_window_open (self, opening);
}

static void
retry_opening_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_open (self, dba_opening_new (self->core, self->failed_database));
}

static void
cancel_opening_cb (DbaWindow *self, GVariant *parameter)
{
  dba_window_cancel_opening (self);
}

static void
choose_file_cb (DbaWindow *self, GVariant *parameter)
{
  dba_ui_choose_file (GTK_WIDGET (self), _ ("Open a Database, Script or Plan"), NULL,
                      file_chosen_cb);
}

static void
connect_cb (DbaWindow *self, GVariant *parameter)
{
  dba_connect_dialog_present (GTK_WIDGET (self), self->core, NULL, FALSE);
}

static void
discover_cb (DbaWindow *self, GVariant *parameter)
{
  dba_discovery_dialog_present (GTK_WIDGET (self), self->core);
}

static void
choose_model_cb (DbaWindow *self, GVariant *parameter)
{
  dba_model_dialog_present (GTK_WIDGET (self), self->core);
}

static void
show_safety_cb (DbaWindow *self, GVariant *parameter)
{
  dba_safety_dialog_present (GTK_WIDGET (self), self->core, self->current->guard);
}

static void
show_audit_cb (DbaWindow *self, GVariant *parameter)
{
  dba_audit_window_present (GTK_WIDGET (self), dba_guard_get_audit_path (self->current->guard));
}

static void
show_requests_cb (DbaWindow *self, GVariant *parameter)
{
  gtk_widget_activate_action (GTK_WIDGET (self->chat), "chat.show-requests", "u", G_MAXUINT);
}

static void
search_schema_cb (DbaWindow *self, GVariant *parameter)
{
  dba_panes_show_sidebar (self->panes);
  dba_sidebar_search_schema (self->sidebar);
}

static void
toggle_sidebar_cb (DbaWindow *self, GVariant *parameter)
{
  dba_panes_toggle_sidebar (self->panes);
}

static void
toggle_chat_cb (DbaWindow *self, GVariant *parameter)
{
  dba_panes_toggle_chat (self->panes);
}

static void
show_preferences_cb (DbaWindow *self, GVariant *parameter)
{
  dba_preferences_present (GTK_WIDGET (self), self->core);
}

static void
show_shortcuts_cb (DbaWindow *self, GVariant *parameter)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/dbagent/App/ui/shell/shortcuts.ui");

  dba_ui_present (GTK_WIDGET (self), GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts")));
}

static void
help_shown_cb (GObject *window, GAsyncResult *result, gpointer unused)
{
  if (!gtk_show_uri_full_finish (GTK_WINDOW (window), result, NULL))
    dba_ui_toast (GTK_WIDGET (window), _ ("The manual needs GNOME’s help viewer, Yelp"));
}

static void
show_help_cb (DbaWindow *self, GVariant *parameter)
{
  gtk_show_uri_full (GTK_WINDOW (self), "help:dbagent", GDK_CURRENT_TIME, NULL, help_shown_cb,
                     NULL);
}

static void
show_about_cb (DbaWindow *self, GVariant *parameter)
{
  adw_show_about_window (GTK_WINDOW (self), "application-name", _ ("DB Agent"), "application-icon",
                         APP_ID, "version", PACKAGE_VERSION, "comments",
                         _ ("Talk to your databases, and check every answer"), "license-type",
                         GTK_LICENSE_MIT_X11, NULL);
}

static gboolean
has_doctor (const DbaEngine *engine)
{
  return engine->doctor != NULL;
}

static const struct
{
  const char *name;
  const char *parameter;
  void (*activate) (DbaWindow *self, GVariant *parameter);
  gboolean needs_database;
  gboolean (*suits) (const DbaEngine *engine); /* of that database; or NULL */
} actions[] = {
  { "add-example", "s", add_example_cb, .needs_database = TRUE },
  { "adjust-sheet", NULL, dba_window_adjust_sheet, .needs_database = TRUE },
  { "ask", "s", ask_cb, .needs_database = TRUE },
  { "ask-question", NULL, draft_cb, .needs_database = TRUE },
  { "back-up", NULL, dba_window_back_up, .needs_database = TRUE },
  { "browse-table", "(ss)", browse_table_cb, .needs_database = TRUE },
  { "cancel-opening", NULL, cancel_opening_cb },
  { "choose-file", NULL, choose_file_cb },
  { "choose-model", NULL, choose_model_cb },
  { "close-database", "s", close_database_cb },
  { "connect", NULL, connect_cb },
  { "discover", NULL, discover_cb },
  { "draft", "s", draft_cb, .needs_database = TRUE },
  { "export-table", "(ss)", dba_window_export_table, .needs_database = TRUE },
  { "import", NULL, dba_window_choose_import, .needs_database = TRUE },
  { "import-file", "(say)", dba_window_import_file },
  { "import-into", "s", dba_window_choose_import, .needs_database = TRUE },
  { "new-conversation", NULL, new_conversation_cb, .needs_database = TRUE },
  { "new-query", NULL, open_sql_cb, .needs_database = TRUE },
  { "open-conversation", "s", open_conversation_cb },
  { "open-database", "s", open_database_cb },
  { "open-demo", NULL, open_demo_cb },
  { "open-plan", NULL, dba_window_choose_plan },
  { "open-sheet", "(ss)", dba_window_open_sheet },
  { "open-sql", "s", open_sql_cb, .needs_database = TRUE },
  { "open-tab", "s", open_tab_cb },
  { "paste-plan", NULL, dba_window_paste_plan },
  { "retry-opening", NULL, retry_opening_cb },
  { "run-sql", "s", run_sql_cb, .needs_database = TRUE },
  { "search-schema", NULL, search_schema_cb, .needs_database = TRUE },
  { "show-about", NULL, show_about_cb },
  { "show-audit", NULL, show_audit_cb, .needs_database = TRUE },
  { "show-diagram", "(ss)", show_diagram_cb, .needs_database = TRUE },
  { "show-dictionary", NULL, show_dictionary_cb, .needs_database = TRUE },
  { "show-health", NULL, show_health_cb, .needs_database = TRUE, has_doctor },
  { "show-help", NULL, show_help_cb },
  { "show-knowledge", NULL, show_knowledge_cb, .needs_database = TRUE },
  { "show-preferences", NULL, show_preferences_cb },
  { "show-requests", NULL, show_requests_cb, .needs_database = TRUE },
  { "show-safety", NULL, show_safety_cb, .needs_database = TRUE },
  { "show-shortcuts", NULL, show_shortcuts_cb },
  { "show-structure", "(ss)", show_structure_cb, .needs_database = TRUE },
  { "show-welcome", NULL, show_welcome_cb },
  { "switch-database", "s", switch_database_cb },
  { "toggle-chat", NULL, toggle_chat_cb },
  { "toggle-sidebar", NULL, toggle_sidebar_cb },
};

void
dba_window_add_actions (DbaWindow *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GSimpleAction) action =
          g_simple_action_new (actions[i].name, (const GVariantType *) actions[i].parameter);

      g_signal_connect_swapped (action, "activate", G_CALLBACK (actions[i].activate), self);
      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
}

void
dba_window_update_actions (DbaWindow *self)
{
  const DbaEngine *engine =
      self->current != NULL ? dba_guard_get_engine (self->current->guard) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), actions[i].name)),
        !actions[i].needs_database
            || (engine != NULL && (actions[i].suits == NULL || actions[i].suits (engine))));
}
