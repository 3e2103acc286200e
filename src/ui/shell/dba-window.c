#include "ui/shell/dba-window-private.h"

#include "ui/preferences/dba-trust-dialog.h"
#include "ui/shell/dba-welcome.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (DbaWindow, dba_window, ADW_TYPE_APPLICATION_WINDOW)

static void
title_changed_cb (DbaWindow *self)
{
  DbaConversation *conversation = dba_chat_pane_get_conversation (self->chat);
  g_autofree char *title = NULL;

  g_object_get (self->chat, "title", &title, NULL);
  adw_window_title_set_title (self->chat_title,
                              title != NULL && *title != '\0' ? title : _ ("New Conversation"));
  dba_chat_list_set_current (dba_sidebar_get_chat_list (self->sidebar),
                             conversation ? dba_conversation_get_id (conversation) : NULL);
}

void
dba_window_show_conversation (DbaWindow *self, DbaConversation *conversation)
{
  dba_chat_pane_set_conversation (self->chat, conversation);
  title_changed_cb (self);
}

void
dba_window_show_welcome (DbaWindow *self, const GError *error)
{
  if (self->welcome != NULL)
    gtk_stack_remove (self->stack, self->welcome);

  dba_panes_set_workspace_alone (self->panes, FALSE);
  self->welcome = dba_welcome_new (self->core, self->open, self->menu);
  dba_welcome_set_error (DBA_WELCOME (self->welcome), error);
  gtk_stack_add_child (self->stack, self->welcome);
  gtk_stack_set_visible_child (self->stack, self->welcome);
}

static void
show_main_page (DbaWindow *self, gboolean workspace_alone)
{
  dba_panes_set_workspace_alone (self->panes, workspace_alone);
  gtk_stack_set_visible_child (self->stack, self->main_page);
  if (self->welcome != NULL)
    gtk_stack_remove (self->stack, g_steal_pointer (&self->welcome));
}

void
dba_window_show_workspace (DbaWindow *self)
{
  if (dba_workspace_get_n_pages (self->workspace) == 0)
    return;

  if (self->current == NULL && gtk_stack_get_visible_child (self->stack) != self->main_page)
    show_main_page (self, TRUE);
  dba_panes_show_workspace (self->panes);
}

/* The header bars take the connection's colour, and production is also said in words. */
static void
mark_connection (DbaWindow *self, const DbaProfile *profile)
{
  gboolean production = profile != NULL && profile->production;
  const char *color = profile != NULL ? profile->color : NULL;

  if (color == NULL && production)
    color = "red";

  gtk_widget_set_css_classes (self->main_page, (const char *[]){ "main-page", color, NULL });
  gtk_widget_set_visible (self->production_bar, production);
}

void
dba_window_show_database (DbaWindow *self, DbaOpenDatabase *database)
{
  DbaGuard *guard = database != NULL ? database->guard : NULL;
  g_autofree char *title = NULL;

  if (self->current != NULL)
    g_set_object (&self->current->conversation, dba_chat_pane_get_conversation (self->chat));
  self->current = database;

  dba_sidebar_set_database (self->sidebar, database);
  dba_workspace_set_database (self->workspace, guard);
  dba_chat_pane_set_database (self->chat, guard);
  dba_window_show_conversation (self, database != NULL ? database->conversation : NULL);
  mark_connection (self, database != NULL ? database->profile : NULL);
  dba_window_update_actions (self);

  /* Translators: the window's title; %s is a database's name. */
  title = guard != NULL ? g_strdup_printf (_ ("%s – DB Agent"), dba_guard_get_name (guard)) : NULL;
  gtk_window_set_title (GTK_WINDOW (self), title ?: _ ("DB Agent"));
  g_settings_set_string (self->state, "last-database",
                         database != NULL ? dba_open_database_get_id (database) : "");

  show_main_page (self, FALSE);
}

static void
show_result_cb (DbaWindow *self, const char *title, DbaToolResult *result, gboolean asked)
{
  dba_workspace_show_result (self->workspace, title, result);
  if (asked)
    dba_panes_show_workspace (self->panes);
}

static void
show_rows_cb (DbaWindow *self, const char *title, DbaToolResult *result, gboolean asked)
{
  dba_workspace_show_rows (self->workspace, title, result);
  if (asked)
    dba_panes_show_workspace (self->panes);
}

static void
pages_changed_cb (DbaWindow *self)
{
  gboolean filled = dba_workspace_get_n_pages (self->workspace) > 0;

  dba_panes_set_workspace_filled (self->panes, filled);
  if (!filled && self->current == NULL && dba_panes_get_workspace_alone (self->panes))
    dba_window_show_welcome (self, NULL);
}

static gboolean
has_id (DbaConversation *conversation, const char *id)
{
  return conversation != NULL && g_str_equal (dba_conversation_get_id (conversation), id);
}

static void
conversation_deleted_cb (DbaWindow *self, const char *id)
{
  for (guint i = 0; i < self->open->len; i++)
    {
      DbaOpenDatabase *database = self->open->pdata[i];

      if (has_id (database->conversation, id))
        g_clear_object (&database->conversation);
    }

  if (has_id (dba_chat_pane_get_conversation (self->chat), id))
    {
      dba_conversation_discard (dba_chat_pane_get_conversation (self->chat));
      dba_window_show_conversation (self, NULL);
    }
}

static gboolean
drop_cb (DbaWindow *self, const GValue *value)
{
  for (GSList *l = g_value_get_boxed (value); l != NULL; l = l->next)
    dba_window_open_file (self, l->data);

  return TRUE;
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  return dba_chat_pane_stop (DBA_WINDOW (widget)->chat);
}

static gboolean
dba_window_close_request (GtkWindow *window)
{
  DbaWindow *self = DBA_WINDOW (window);
  int width = 0;
  int height = 0;

  dba_window_cancel_opening (self);
  dba_chat_pane_stop (self->chat);
  dba_workspace_save (self->workspace);

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set_int (self->state, "window-width", width);
  g_settings_set_int (self->state, "window-height", height);
  g_settings_set_boolean (self->state, "window-maximized", gtk_window_is_maximized (window));

  return GTK_WINDOW_CLASS (dba_window_parent_class)->close_request (window);
}

static void
dba_window_finalize (GObject *object)
{
  DbaWindow *self = DBA_WINDOW (object);

  g_ptr_array_unref (self->open);
  g_ptr_array_unref (self->scripts);
  g_free (self->failed_database);
  g_clear_object (&self->state);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_window_parent_class)->finalize (object);
}

static void
dba_window_class_init (DbaWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_window_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = dba_window_close_request;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/shell/dba-window.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, menu);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, chat_column);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, chat_header);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, chat_title);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, production_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaWindow, main_page);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
}

static void
dba_window_init (DbaWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  self->open = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_open_database_free);
  self->scripts = g_ptr_array_new_with_free_func (g_object_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  dba_window_add_actions (self);

  /* Before a text view can take a dropped file for its name. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (drop), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
}

static void
add_panes (DbaWindow *self)
{
  self->sidebar = dba_sidebar_new (self->core, self->open, self->menu);
  self->chat = DBA_CHAT_PANE (dba_chat_pane_new (self->core));
  self->workspace = DBA_WORKSPACE (dba_workspace_new (self->core));
  gtk_widget_set_vexpand (GTK_WIDGET (self->chat), TRUE);
  gtk_box_append (GTK_BOX (self->chat_column), GTK_WIDGET (self->chat));

  self->panes = DBA_PANES (dba_panes_new (
      (DbaPane){ GTK_WIDGET (self->sidebar), dba_sidebar_get_header_bar (self->sidebar) },
      (DbaPane){ self->chat_column, self->chat_header },
      (DbaPane){ GTK_WIDGET (self->workspace), dba_workspace_get_header_bar (self->workspace) },
      self->state));
  gtk_widget_set_vexpand (GTK_WIDGET (self->panes), TRUE);
  gtk_box_prepend (GTK_BOX (self->main_page), GTK_WIDGET (self->panes));

  g_signal_connect_object (self->chat, "notify::title", G_CALLBACK (title_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->chat, "show-result", G_CALLBACK (show_result_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->chat, "show-rows", G_CALLBACK (show_rows_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->chat, "show-cell", G_CALLBACK (dba_workspace_select_cell),
                           self->workspace, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->workspace, "notify::n-pages", G_CALLBACK (pages_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (dba_sidebar_get_chat_list (self->sidebar), "deleted",
                           G_CALLBACK (conversation_deleted_cb), self, G_CONNECT_SWAPPED);
}

DbaWindow *
dba_window_new (GtkApplication *application, DbaCore *core, GSettings *state)
{
  DbaWindow *self = g_object_new (DBA_TYPE_WINDOW, "application", application, NULL);

  self->core = g_object_ref (core);
  self->state = g_object_ref (state);
  gtk_window_set_default_size (GTK_WINDOW (self), g_settings_get_int (state, "window-width"),
                               g_settings_get_int (state, "window-height"));
  if (g_settings_get_boolean (state, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));

  add_panes (self);
  dba_window_update_actions (self);

  return self;
}

static gboolean
offer_trust_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  if (!gtk_widget_get_mapped (widget))
    return G_SOURCE_CONTINUE;

  dba_trust_dialog_present (widget, dba_core_get_settings (DBA_WINDOW (widget)->core));

  return G_SOURCE_REMOVE;
}

void
dba_window_launch (DbaWindow *self, const DbaLaunch *launch, GPtrArray *openings)
{
  for (const char *const *name = launch->databases; name != NULL && *name != NULL; name++)
    if (dba_opens_as (*name) == DBA_OPENS_AS_SCRIPT)
      g_ptr_array_add (self->scripts, g_file_new_for_commandline_arg (*name));
    else if (dba_opens_as (*name) == DBA_OPENS_AS_PLAN)
      {
        g_autoptr (GFile) file = g_file_new_for_commandline_arg (*name);

        dba_window_open_plan (self, file);
      }

  for (guint i = 0; i < openings->len; i++)
    dba_window_open (self, openings->pdata[i]);

  gtk_widget_add_tick_callback (GTK_WIDGET (self), offer_trust_cb, NULL, NULL);
}
