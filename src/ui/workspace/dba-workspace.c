#include "ui/workspace/dba-workspace.h"

#include "base/dba-json.h"
#include "ui/common/dba-kept-state.h"
#include "ui/common/dba-menus.h"
#include "ui/common/dba-ui.h"
#include "ui/diagram/dba-diagram-view.h"
#include "ui/editor/dba-history-popover.h"
#include "ui/workspace/dba-query-page.h"
#include "ui/workspace/dba-rows-page.h"
#include "ui/workspace/dba-tab-set.h"
#include "ui/workspace/dba-table-page.h"

#include <glib/gi18n.h>

struct _DbaWorkspace
{
  AdwBin parent_instance;

  AdwHeaderBar *header_bar;
  AdwWindowTitle *title;
  GtkMenuButton *history_button;
  GtkMenuButton *menu_button;
  GMenuModel *menu;
  AdwTabBar *tab_bar;
  GtkStack *stack;
  GtkWidget *empty;

  DbaCore *core;
  GHashTable *sets; /* of the stack's DbaTabSets, by guard; each keeps its guard alive */
  DbaGuard *guard;  /* whose tabs are showing, so that none can be taken for another's */
  guint n_pages;
  gboolean showed_rows; /* the agent's last result was another database's */
};

G_DEFINE_FINAL_TYPE (DbaWorkspace, dba_workspace, ADW_TYPE_BIN)

static GParamSpec *n_pages_property;

/* These are passed on, as "query.…", to the page that is showing. */
static const char *const query_actions[] = { "workspace.save", "workspace.save-as",
                                             "workspace.find", "workspace.format" };

static DbaTabSet *
get_set (DbaWorkspace *self)
{
  return self->sets != NULL ? g_hash_table_lookup (self->sets, self->guard) : NULL;
}

static AdwTabView *
get_view (DbaWorkspace *self)
{
  return get_set (self) != NULL ? dba_tab_set_get_view (get_set (self)) : NULL;
}

static AdwTabPage *
get_selected (DbaWorkspace *self)
{
  return get_view (self) != NULL ? adw_tab_view_get_selected_page (get_view (self)) : NULL;
}

static void
update (DbaWorkspace *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  DbaTabSet *set = get_set (self);
  AdwTabPage *page = get_selected (self);
  guint n_pages = set != NULL ? adw_tab_view_get_n_pages (get_view (self)) : 0;
  gboolean is_query = page != NULL && dba_tab_is_query (DBA_TAB (adw_tab_page_get_child (page)));

  if (self->sets == NULL)
    return;

  adw_tab_bar_set_view (self->tab_bar, get_view (self));
  gtk_stack_set_visible_child (self->stack, n_pages > 0 ? GTK_WIDGET (set) : self->empty);
  adw_window_title_set_title (self->title, page ? adw_tab_page_get_title (page) : _ ("Workspace"));
  adw_window_title_set_subtitle (self->title, self->guard ? dba_guard_get_name (self->guard) : "");

  for (gsize i = 0; i < G_N_ELEMENTS (query_actions); i++)
    gtk_widget_action_set_enabled (widget, query_actions[i], is_query);
  gtk_widget_action_set_enabled (widget, "workspace.close-tab", page != NULL);
  gtk_widget_action_set_enabled (widget, "workspace.close-others", n_pages > 1);
  gtk_widget_action_set_enabled (widget, "workspace.reopen-tab",
                                 set != NULL && dba_tab_set_can_reopen (set));

  if (self->n_pages != n_pages)
    {
      self->n_pages = n_pages;
      g_object_notify_by_pspec (G_OBJECT (self), n_pages_property);
    }
}

static DbaTabSet *
ensure_set (DbaWorkspace *self)
{
  DbaTabSet *set = get_set (self);

  if (set != NULL)
    return set;

  set = dba_tab_set_new (self->core, self->guard);
  g_hash_table_insert (self->sets, self->guard, set);
  gtk_stack_add_child (self->stack, GTK_WIDGET (set));
  g_signal_connect_object (set, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  dba_tab_set_restore (set);

  /* A tab bar that is given its view in the midst of the first insertion shows that tab twice. */
  adw_tab_bar_set_view (self->tab_bar, dba_tab_set_get_view (set));

  return set;
}

/* Returns: the page, or NULL if it needs a database and there is none. */
static gpointer
open_page (DbaWorkspace *self, JsonObject *state)
{
  DbaTab *tab = dba_tab_set_open (ensure_set (self), state);

  return tab != NULL ? dba_tab_get_page (tab) : NULL;
}

static void
open_table (DbaWorkspace *self, const char *schema, const char *name, const char *view)
{
  g_autoptr (JsonObject) state = dba_tab_state_new ("table", name);
  DbaTablePage *page = NULL;

  dba_json_set_string (state, "schema", schema != NULL && *schema != '\0' ? schema : NULL);
  dba_json_set_string (state, "table", name);
  dba_json_set_string (state, "view", view);

  page = open_page (self, state);
  if (page != NULL)
    dba_table_page_set_view (page, view);
}

static void
new_query_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_workspace_open_sql (DBA_WORKSPACE (widget), "", FALSE);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  dba_workspace_open_file (DBA_WORKSPACE (widget), file);
}

static void
open_file_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("SQL and Text Files"));
  gtk_file_filter_add_suffix (filter, "sql");
  gtk_file_filter_add_mime_type (filter, "text/plain");
  dba_ui_choose_file (widget, _ ("Open SQL File"), filter, file_chosen_cb);
}

static void
forward_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaTab *tab = DBA_TAB (adw_tab_page_get_child (get_selected (DBA_WORKSPACE (widget))));
  g_autofree char *name = g_strconcat ("query", strchr (action, '.'), NULL);

  gtk_widget_activate_action (dba_tab_get_page (tab), name, NULL);
}

static void
close_tab_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaWorkspace *self = DBA_WORKSPACE (widget);

  adw_tab_view_close_page (get_view (self), get_selected (self));
}

static void
close_others_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaWorkspace *self = DBA_WORKSPACE (widget);

  adw_tab_view_close_other_pages (get_view (self), get_selected (self));
}

static void
reopen_tab_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_tab_set_reopen (get_set (DBA_WORKSPACE (widget)));
}

static void
show_history_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (DBA_WORKSPACE (widget)->history_button);
}

/* It is made when it is first wanted, which keeps it out of the launch. */
static void
create_history_cb (GtkMenuButton *button, gpointer data)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (button, dba_history_popover_new (DBA_WORKSPACE (data)->core));
}

static void
dba_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_uint (value, DBA_WORKSPACE (object)->n_pages);
}

static void
dba_workspace_dispose (GObject *object)
{
  DbaWorkspace *self = DBA_WORKSPACE (object);

  g_clear_pointer (&self->sets, g_hash_table_unref);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_workspace_parent_class)->dispose (object);
}

static void
dba_workspace_class_init (DbaWorkspaceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = dba_workspace_get_property;
  object_class->dispose = dba_workspace_dispose;

  n_pages_property = g_param_spec_uint ("n-pages", NULL, NULL, 0, G_MAXUINT, 0, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, n_pages_property);

  gtk_widget_class_install_action (widget_class, "workspace.new-query", NULL, new_query_cb);
  gtk_widget_class_install_action (widget_class, "workspace.open-file", NULL, open_file_cb);
  gtk_widget_class_install_action (widget_class, "workspace.close-tab", NULL, close_tab_cb);
  gtk_widget_class_install_action (widget_class, "workspace.close-others", NULL, close_others_cb);
  gtk_widget_class_install_action (widget_class, "workspace.reopen-tab", NULL, reopen_tab_cb);
  gtk_widget_class_install_action (widget_class, "workspace.show-history", NULL, show_history_cb);
  for (gsize i = 0; i < G_N_ELEMENTS (query_actions); i++)
    gtk_widget_class_install_action (widget_class, query_actions[i], NULL, forward_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/workspace/dba-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, header_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, title);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, history_button);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, menu_button);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, menu);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, tab_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaWorkspace, empty);
}

static void
dba_workspace_init (DbaWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->history_button, create_history_cb, self, NULL);
  dba_menu_button_defer_model (self->menu_button, self->menu);

  self->sets = g_hash_table_new (NULL, NULL);
  update (self);
}

GtkWidget *
dba_workspace_new (DbaCore *core)
{
  DbaWorkspace *self = g_object_new (DBA_TYPE_WORKSPACE, NULL);

  self->core = g_object_ref (core);
  return GTK_WIDGET (self);
}

AdwHeaderBar *
dba_workspace_get_header_bar (DbaWorkspace *self)
{
  return self->header_bar;
}

guint
dba_workspace_get_n_pages (DbaWorkspace *self)
{
  return self->n_pages;
}

void
dba_workspace_set_database (DbaWorkspace *self, DbaGuard *guard)
{
  DbaTabSet *unattached = g_hash_table_lookup (self->sets, NULL);

  self->guard = guard;
  if (guard != NULL)
    ensure_set (self);
  if (guard != NULL && unattached != NULL)
    dba_tab_set_adopt (get_set (self), unattached);

  update (self);
}

void
dba_workspace_close_database (DbaWorkspace *self, DbaGuard *guard)
{
  DbaTabSet *set = g_hash_table_lookup (self->sets, guard);

  if (set == NULL)
    return;

  dba_tab_set_save (set);
  g_hash_table_remove (self->sets, guard);
  if (self->guard == guard)
    dba_workspace_set_database (self, NULL);
  gtk_stack_remove (self->stack, GTK_WIDGET (set));
}

void
dba_workspace_open_tab (DbaWorkspace *self, JsonObject *state)
{
  open_page (self, state);
}

void
dba_workspace_open_sql (DbaWorkspace *self, const char *sql, gboolean run)
{
  g_autoptr (JsonObject) state = dba_tab_state_new ("query", NULL);
  GtkWidget *page = NULL;

  dba_json_set_string (state, "text", sql);
  page = open_page (self, state);
  gtk_widget_grab_focus (page);
  if (run)
    gtk_widget_activate_action (page, "query.run-script", NULL);
}

void
dba_workspace_open_file (DbaWorkspace *self, GFile *file)
{
  g_autoptr (JsonObject) state = dba_tab_state_new ("query", NULL);
  g_autofree char *uri = g_file_get_uri (file);

  dba_json_set_string (state, "file", uri);
  gtk_widget_grab_focus (open_page (self, state));
}

void
dba_workspace_browse_table (DbaWorkspace *self, const char *schema, const char *name)
{
  open_table (self, schema, name, "rows");
}

void
dba_workspace_show_structure (DbaWorkspace *self, const char *schema, const char *name)
{
  open_table (self, schema, name, "structure");
}

void
dba_workspace_show_diagram (DbaWorkspace *self, const char *schema, const char *name)
{
  g_autoptr (JsonObject) state = dba_tab_state_new ("diagram", _ ("Diagram"));
  DbaDiagramView *view = open_page (self, state);

  if (view != NULL)
    dba_diagram_view_focus (view, schema, name);
}

void
dba_workspace_show_result (DbaWorkspace *self, const char *title, DbaToolResult *result)
{
  g_autoptr (JsonObject) state = dba_tab_state_new ("query", NULL);
  gboolean in_use = gtk_widget_get_focus_child (GTK_WIDGET (self->stack)) != NULL;
  DbaTab *tab = NULL;

  self->showed_rows = FALSE;
  json_object_set_boolean_member (state, "agent", TRUE);
  tab = (in_use ? dba_tab_set_open_behind : dba_tab_set_open) (ensure_set (self), state);
  dba_query_page_show_result (DBA_QUERY_PAGE (dba_tab_get_page (tab)), title, result);
}

void
dba_workspace_show_rows (DbaWorkspace *self, const char *title, DbaToolResult *result)
{
  g_autofree char *marked = g_strdup_printf ("%s: %s", result->database, title);
  g_autoptr (JsonObject) state = dba_tab_state_new ("rows", marked);
  gboolean in_use = gtk_widget_get_focus_child (GTK_WIDGET (self->stack)) != NULL;
  DbaTab *tab = (in_use ? dba_tab_set_open_behind : dba_tab_set_open) (ensure_set (self), state);

  self->showed_rows = TRUE;
  g_object_set (tab, "title", marked, NULL);
  dba_rows_page_show_result (DBA_ROWS_PAGE (dba_tab_get_page (tab)), result);
}

void
dba_workspace_select_cell (DbaWorkspace *self, guint row, guint column)
{
  g_autoptr (JsonObject) state = dba_tab_state_new (self->showed_rows ? "rows" : "query", NULL);
  DbaTab *tab = NULL;

  json_object_set_boolean_member (state, "agent", TRUE);
  tab = dba_tab_set_open (ensure_set (self), state);
  if (self->showed_rows)
    dba_rows_page_select_cell (DBA_ROWS_PAGE (dba_tab_get_page (tab)), row, column);
  else
    dba_query_page_select_cell (DBA_QUERY_PAGE (dba_tab_get_page (tab)), row, column);
}

void
dba_workspace_save (DbaWorkspace *self)
{
  g_autoptr (GList) sets = g_hash_table_get_values (self->sets);

  for (GList *link = sets; link != NULL; link = link->next)
    dba_tab_set_save (link->data);
  dba_kept_state_flush ();
}
