#include "ui/shell/dba-sidebar.h"

#include "db/dba-engine.h"
#include "ui/schema/dba-schema-pane.h"
#include "ui/shell/dba-connection-list.h"

#include <glib/gi18n.h>

struct _DbaSidebar
{
  AdwBin parent_instance;

  AdwHeaderBar *header;
  GtkMenuButton *switcher;
  GtkMenuButton *menu_button;
  GtkLabel *name;
  DbaConnectionList *connections;
  GtkStack *stack;
  GtkWidget *health_button;
  DbaSchemaPane *schema;
  DbaChatList *chats;
};

G_DEFINE_FINAL_TYPE (DbaSidebar, dba_sidebar, ADW_TYPE_BIN)

static void
dba_sidebar_class_init (DbaSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (DBA_TYPE_CONNECTION_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/shell/dba-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, header);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, switcher);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, menu_button);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, name);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, connections);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaSidebar, health_button);
  gtk_widget_class_bind_template_callback (widget_class, dba_connection_list_reload);
  gtk_widget_class_bind_template_callback (widget_class, dba_sidebar_close_switcher);
}

static void
dba_sidebar_init (DbaSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaSidebar *
dba_sidebar_new (DbaCore *core, GPtrArray *open, GMenuModel *menu)
{
  DbaSidebar *self = g_object_new (DBA_TYPE_SIDEBAR, NULL);

  self->schema = DBA_SCHEMA_PANE (dba_schema_pane_new (core));
  self->chats = DBA_CHAT_LIST (dba_chat_list_new (core));
  gtk_stack_add_titled (self->stack, GTK_WIDGET (self->schema), "schema", _ ("Schema"));
  gtk_stack_add_titled (self->stack, GTK_WIDGET (self->chats), "chats", _ ("Chats"));
  gtk_menu_button_set_menu_model (self->menu_button, menu);
  dba_connection_list_set_up (self->connections, core, open, "navigation-sidebar");

  return self;
}

AdwHeaderBar *
dba_sidebar_get_header_bar (DbaSidebar *self)
{
  return self->header;
}

DbaChatList *
dba_sidebar_get_chat_list (DbaSidebar *self)
{
  return self->chats;
}

void
dba_sidebar_set_database (DbaSidebar *self, const DbaOpenDatabase *database)
{
  DbaGuard *guard = database != NULL ? database->guard : NULL;

  gtk_label_set_text (self->name, guard != NULL ? dba_guard_get_name (guard) : _ ("No Database"));
  dba_schema_pane_set_database (self->schema, guard);
  gtk_widget_set_visible (
      self->health_button,
      guard == NULL
          || dba_connection_get_engine (dba_guard_get_connection (guard))->doctor != NULL);
}

void
dba_sidebar_search_schema (DbaSidebar *self)
{
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->schema));
  dba_schema_pane_focus_search (self->schema);
}

void
dba_sidebar_close_switcher (DbaSidebar *self)
{
  gtk_menu_button_popdown (self->switcher);
}
