#include "ui/schema/dba-structure-view.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "db/dba-driver.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-catalog-loader.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/markdown/dba-code-view.h"
#include "ui/schema/dba-cells-layout.h"
#include "ui/schema/dba-schema-words.h"
#include "ui/schema/dba-structure-lines.h"

#include <glib/gi18n.h>

/* Rows are added over several frames, so that hundreds of columns do not stall the window. */
#define ROWS_PER_FRAME 16
#define MAX_DEFINITION_CHARS 5000

struct _DbaStructureView
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *page;
  GtkLabel *title;
  GtkActionable *diagram_button;
  GtkLabel *summary;
  GtkLabel *comment;
  GtkBox *sections;
  GtkWidget *definition_heading;
  AdwBin *definition;
  GtkWidget *cut_note;

  DbaGuard *guard;
  char *schema;
  char *name;
  DbaCatalogLoader *loader;
  GCancellable *cancellable;

  const DbaTable *table; /* in the loader's catalog; or NULL */
  GArray *lines;
  GPtrArray *marks; /* for each line that has its row: the icon for a masked column, or NULL */
  guint tick_id;
  char *ddl;
};

G_DEFINE_FINAL_TYPE (DbaStructureView, dba_structure_view, ADW_TYPE_BIN)

static GtkWidget *
add_label (GtkWidget *box, const char *text, const char *css_class)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text ?: "", "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  /* A hyphen where a long name wraps would read as a part of it. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  gtk_box_append (GTK_BOX (box), label);

  return label;
}

static GtkWidget *
add_box (GtkWidget *parent, GtkOrientation orientation, int spacing)
{
  GtkWidget *box = gtk_box_new (orientation, spacing);

  gtk_widget_set_hexpand (box, TRUE);
  gtk_box_append (GTK_BOX (parent), box);

  return box;
}

static GtkWidget *
add_icon (GtkWidget *box, const char *icon_name)
{
  GtkWidget *icon = gtk_image_new_from_icon_name (icon_name);

  gtk_widget_add_css_class (icon, "dim-label");
  gtk_box_append (GTK_BOX (box), icon);

  return icon;
}

static void
update_mark (DbaStructureView *self, guint index)
{
  const char *column = g_array_index (self->lines, DbaStructureLine, index).column;
  GtkWidget *mark = self->marks->pdata[index];
  gboolean masked = column != NULL && dba_guard_is_masked (self->guard, self->table, column);

  if (column == NULL)
    return;

  gtk_image_set_from_icon_name (GTK_IMAGE (mark), masked ? "view-conceal-symbolic" : NULL);
  dba_ui_set_label (mark, masked ? _ ("Masked from the model") : NULL);
}

static GtkWidget *
new_row (const DbaStructureLine *line, GtkWidget **end_icon)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  gboolean leads_on = line->target != NULL || line->definition != NULL;
  GtkWidget *text = NULL, *cells = NULL;

  add_icon (box, line->icon_name);
  text = add_box (box, GTK_ORIENTATION_VERTICAL, 2);
  cells = add_box (text, GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_set_layout_manager (cells, dba_cells_layout_new ());
  add_label (cells, line->name, NULL);
  add_label (cells, line->detail, "dim-label");
  add_label (cells, line->traits, "dim-label");
  if (line->comment != NULL)
    add_label (text, line->comment, "caption");
  *end_icon = add_icon (box, leads_on ? "go-next-symbolic" : NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, line->name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, line->detail, -1);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), leads_on);
  if (line->target != NULL)
    gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "(ss)", line->target->schema,
                                      line->target->name);
  else if (line->definition != NULL)
    gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", line->definition);
  if (leads_on)
    gtk_actionable_set_action_name (GTK_ACTIONABLE (row),
                                    line->target != NULL ? "win.show-structure" : "win.open-sql");

  return row;
}

static void
add_section (DbaStructureView *self, const char *title)
{
  GtkWidget *list = gtk_list_box_new ();

  gtk_widget_set_margin_top (add_label (GTK_WIDGET (self->sections), title, "heading"), 14);
  gtk_list_box_set_selection_mode (GTK_LIST_BOX (list), GTK_SELECTION_NONE);
  gtk_widget_add_css_class (list, "boxed-list");
  gtk_widget_add_css_class (list, "structure-list");
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  gtk_box_append (self->sections, list);
}

static gboolean
add_rows_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  DbaStructureView *self = DBA_STRUCTURE_VIEW (widget);
  guint end = MIN (self->marks->len + ROWS_PER_FRAME, self->lines->len);

  for (guint i = self->marks->len; i < end; i++)
    {
      const DbaStructureLine *line = &g_array_index (self->lines, DbaStructureLine, i);
      GtkWidget *end_icon = NULL;

      if (i == 0 || !g_str_equal (line->section, line[-1].section))
        add_section (self, line->section);
      gtk_list_box_append (GTK_LIST_BOX (gtk_widget_get_last_child (GTK_WIDGET (self->sections))),
                           new_row (line, &end_icon));
      g_ptr_array_add (self->marks, end_icon);
      update_mark (self, i);
    }

  if (end < self->lines->len)
    return G_SOURCE_CONTINUE;

  self->tick_id = 0;
  return G_SOURCE_REMOVE;
}

static void
enable_actions (DbaStructureView *self, gboolean enabled)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "structure.copy", enabled);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "structure.edit", enabled);
}

static void
clear (DbaStructureView *self)
{
  dba_cancel_and_clear (&self->cancellable);
  if (self->tick_id != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->tick_id);
  self->tick_id = 0;
  g_clear_pointer (&self->lines, g_array_unref);
  g_ptr_array_set_size (self->marks, 0);
}

typedef struct
{
  DbaCatalog *catalog; /* keeps the table alive */
  const DbaTable *table;
} Wanted;

static void
wanted_free (gpointer wanted)
{
  dba_catalog_unref (((Wanted *) wanted)->catalog);
  g_free (wanted);
}

static void
ddl_worker (GTask *task, gpointer connection, gpointer wanted, GCancellable *cancellable)
{
  GError *error = NULL;
  char *ddl = dba_connection_load_ddl (connection, ((Wanted *) wanted)->table, cancellable, &error);

  dba_task_return (task, ddl, g_free, error);
}

/* Without a definition or an error, the section is hidden. */
static void
show_definition (DbaStructureView *self, const char *ddl, const GError *error)
{
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (self->guard));
  const char *language = ddl != NULL ? engine->dialect->highlighting ?: "sql" : "text";
  g_autofree char *text = NULL;

  g_free (self->ddl);
  self->ddl = g_strchomp (g_utf8_make_valid (error != NULL ? error->message : ddl ?: "", -1));
  text = g_utf8_substring (self->ddl, 0, MIN (g_utf8_strlen (self->ddl, -1), MAX_DEFINITION_CHARS));
  adw_bin_set_child (self->definition, dba_code_label_new (text, language));
  gtk_widget_set_visible (GTK_WIDGET (self->definition), *text != '\0');
  gtk_widget_set_visible (self->definition_heading, *text != '\0');
  gtk_widget_set_visible (self->cut_note, strlen (text) < strlen (self->ddl));
  enable_actions (self, ddl != NULL);
}

static void
ddl_loaded_cb (GObject *connection, GAsyncResult *result, gpointer view)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *ddl = g_task_propagate_pointer (G_TASK (result), &error);

  if (!dba_was_cancelled (result))
    show_definition (view, ddl, error);
}

/* An engine that cannot write a table's definition may still have given one with the catalog. */
static void
load_definition (DbaStructureView *self, DbaCatalog *catalog)
{
  DbaConnection *connection = dba_guard_get_connection (self->guard);

  if (dba_connection_get_engine (connection)->driver->load_ddl == NULL)
    {
      show_definition (self, self->table->definition, NULL);
      return;
    }

  self->cancellable = g_cancellable_new ();
  dba_task_run (connection, ddl_worker,
                g_memdup2 (&(Wanted){ dba_catalog_ref (catalog), self->table }, sizeof (Wanted)),
                wanted_free, self->cancellable, ddl_loaded_cb, self);
}

static void
show_status (DbaStructureView *self, const char *title, const char *text)
{
  dba_status_page_set (self->status, "dba-table-symbolic", title, text);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static void
catalog_changed_cb (DbaStructureView *self)
{
  DbaCatalog *catalog = dba_catalog_loader_get_catalog (self->loader);
  g_autofree char *text = NULL;

  clear (self);
  dba_widget_empty (self->sections);

  self->table = dba_catalog_get_table (catalog, self->schema, self->name);
  if (self->table == NULL)
    {
      text = g_strdup_printf (_ ("The database has no table “%s”"), self->name);
      show_status (self, _ ("Table Not Found"), text);
      return;
    }

  text = dba_table_dup_summary (self->table);
  gtk_label_set_text (self->title, self->name);
  gtk_label_set_text (self->summary, text);
  dba_label_show_text (self->comment, self->table->comment);
  gtk_actionable_set_action_target (self->diagram_button, "(ss)", self->table->schema, self->name);
  gtk_actionable_set_action_name (self->diagram_button, "win.show-diagram");
  gtk_stack_set_visible_child (self->stack, self->page);

  self->lines = dba_structure_list_lines (catalog, self->table);
  self->tick_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), add_rows_cb, NULL, NULL);
  load_definition (self, catalog);
}

static void
guard_changed_cb (DbaStructureView *self)
{
  for (guint i = 0; i < self->marks->len; i++)
    update_mark (self, i);
}

static void
failed_cb (DbaStructureView *self, const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  if (self->table == NULL)
    show_status (self, _ ("Cannot Read the Structure"), text);
}

static void
definition_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const char *ddl = DBA_STRUCTURE_VIEW (widget)->ddl;

  if (g_str_equal (name, "structure.edit"))
    {
      gtk_widget_activate_action (widget, "win.open-sql", "s", ddl);
      return;
    }

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), ddl);
  dba_ui_toast (widget, _ ("Copied the definition"));
}

static void
dba_structure_view_dispose (GObject *object)
{
  DbaStructureView *self = DBA_STRUCTURE_VIEW (object);

  clear (self);
  g_clear_object (&self->loader);
  g_clear_object (&self->guard);

  G_OBJECT_CLASS (dba_structure_view_parent_class)->dispose (object);
}

static void
dba_structure_view_finalize (GObject *object)
{
  DbaStructureView *self = DBA_STRUCTURE_VIEW (object);

  g_ptr_array_unref (self->marks);
  g_free (self->schema);
  g_free (self->name);
  g_free (self->ddl);

  G_OBJECT_CLASS (dba_structure_view_parent_class)->finalize (object);
}

static void
dba_structure_view_class_init (DbaStructureViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_structure_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_structure_view_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/schema/dba-structure-view.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, status);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, page);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, title);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, diagram_button);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, summary);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, comment);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, sections);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, definition);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, definition_heading);
  gtk_widget_class_bind_template_child (widget_class, DbaStructureView, cut_note);

  gtk_widget_class_install_action (widget_class, "structure.copy", NULL, definition_action);
  gtk_widget_class_install_action (widget_class, "structure.edit", NULL, definition_action);
}

static void
dba_structure_view_init (DbaStructureView *self)
{
  self->marks = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  enable_actions (self, FALSE);
}

GtkWidget *
dba_structure_view_new (DbaGuard *guard, const char *schema, const char *name)
{
  DbaStructureView *self = g_object_new (DBA_TYPE_STRUCTURE_VIEW, NULL);

  self->guard = g_object_ref (guard);
  self->schema = schema != NULL && *schema != '\0' ? g_strdup (schema) : NULL;
  self->name = g_strdup (name);
  self->loader = dba_catalog_loader_new (guard);
  g_signal_connect_swapped (self->loader, "catalog-changed", G_CALLBACK (catalog_changed_cb), self);
  g_signal_connect_swapped (self->loader, "failed", G_CALLBACK (failed_cb), self);
  g_signal_connect_object (guard, "changed", G_CALLBACK (guard_changed_cb), self,
                           G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}
