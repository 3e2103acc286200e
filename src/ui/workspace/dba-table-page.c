#include "ui/workspace/dba-table-page.h"

#include "db/dba-engine.h"
#include "sql/dba-quote.h"
#include "sql/dba-selection.h"
#include "ui/schema/dba-structure-view.h"
#include "ui/workspace/dba-output-view.h"
#include "ui/workspace/dba-page-switcher.h"

struct _DbaTablePage
{
  AdwBin parent_instance;

  DbaOutputView *output;
  AdwBin *structure;

  DbaCore *core;
  DbaGuard *guard;
  char *schema;
  char *name;
};

G_DEFINE_FINAL_TYPE (DbaTablePage, dba_table_page, ADW_TYPE_BIN)

static const DbaDialect *
get_dialect (DbaTablePage *self)
{
  return dba_connection_get_engine (dba_guard_get_connection (self->guard))->dialect;
}

static char *
build_query (DbaTablePage *self, const char *schema)
{
  return dba_selection_dup_query (&(DbaSelection){ schema, self->name }, get_dialect (self));
}

static void
load_rows (DbaTablePage *self)
{
  g_autofree char *sql = build_query (self, self->schema);
  g_autoptr (DbaScript) script = dba_script_new (get_dialect (self), sql, (DbaPlace){ 0 });
  DbaRunRequest request = { .guard = self->guard, .script = script, .count = 1, .browsing = TRUE };
  DbaLimits limits;

  dba_core_get_limits (self->core, &limits);
  request.max_rows = limits.data_limit;
  dba_output_view_start (self->output, &request);
}

static void
fill_visible_view (DbaTablePage *self)
{
  if (g_strcmp0 (dba_table_page_get_view (self), "structure") != 0)
    {
      if (dba_output_view_get_run (self->output) == NULL)
        load_rows (self);
    }
  else if (adw_bin_get_child (self->structure) == NULL)
    adw_bin_set_child (self->structure,
                       dba_structure_view_new (self->guard, self->schema, self->name));
}

static void
view_changed_cb (DbaTablePage *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    fill_visible_view (self);
}

static void
busy_cb (DbaTablePage *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.stop",
                                 dba_output_view_get_busy (self->output));
}

static void
reload_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  load_rows (DBA_TABLE_PAGE (widget));
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_output_view_stop (DBA_TABLE_PAGE (widget)->output);
}

static void
edit_query_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaTablePage *self = DBA_TABLE_PAGE (widget);
  g_autoptr (DbaCatalog) catalog =
      dba_connection_dup_catalog (dba_guard_get_connection (self->guard));
  gboolean is_default = catalog != NULL && g_strcmp0 (catalog->default_schema, self->schema) == 0;
  g_autofree char *sql = build_query (self, is_default ? NULL : self->schema);

  gtk_widget_activate_action (widget, "win.run-sql", "s", sql);
}

static void
dba_table_page_finalize (GObject *object)
{
  DbaTablePage *self = DBA_TABLE_PAGE (object);

  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  g_free (self->schema);
  g_free (self->name);

  G_OBJECT_CLASS (dba_table_page_parent_class)->finalize (object);
}

static void
dba_table_page_class_init (DbaTablePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_table_page_finalize;

  gtk_widget_class_install_action (widget_class, "table.reload", NULL, reload_cb);
  gtk_widget_class_install_action (widget_class, "table.stop", NULL, stop_cb);
  gtk_widget_class_install_action (widget_class, "table.edit-query", NULL, edit_query_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F5, 0, "table.reload", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "table.stop", NULL);

  g_type_ensure (DBA_TYPE_OUTPUT_VIEW);
  g_type_ensure (DBA_TYPE_PAGE_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/workspace/dba-table-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaTablePage, output);
  gtk_widget_class_bind_template_callback (widget_class, busy_cb);
}

static void
dba_table_page_init (DbaTablePage *self)
{
  GtkStack *stack = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  busy_cb (self);

  stack = dba_output_view_get_stack (self->output);
  self->structure = ADW_BIN (gtk_stack_get_child_by_name (stack, "structure"));
  g_signal_connect_object (stack, "notify::visible-child", G_CALLBACK (view_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (fill_visible_view), NULL);
}

GtkWidget *
dba_table_page_new (DbaCore *core, DbaGuard *guard, const char *schema, const char *name)
{
  DbaTablePage *self = g_object_new (DBA_TYPE_TABLE_PAGE, NULL);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  self->schema = g_strdup (schema);
  self->name = g_strdup (name);

  return GTK_WIDGET (self);
}

void
dba_table_page_set_view (DbaTablePage *self, const char *view)
{
  GtkStack *stack = dba_output_view_get_stack (self->output);

  if (view != NULL && gtk_stack_get_child_by_name (stack, view) != NULL)
    gtk_stack_set_visible_child_name (stack, view);
  fill_visible_view (self);
}

const char *
dba_table_page_get_view (DbaTablePage *self)
{
  return gtk_stack_get_visible_child_name (dba_output_view_get_stack (self->output));
}
