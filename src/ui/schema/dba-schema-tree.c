#include "ui/schema/dba-schema-tree.h"

#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/schema/dba-schema-menu.h"
#include "ui/schema/dba-schema-outline.h"
#include "ui/schema/dba-schema-row.h"

#include <glib/gi18n.h>

struct _DbaSchemaTree
{
  AdwBin parent_instance;

  GtkWidget *list;
  GtkWidget *popover; /* or NULL */
  GListStore *lines;
  GtkSingleSelection *selection;
  GPtrArray *rows; /* the DbaSchemaRows that show a line now */

  DbaGuard *guard;
  DbaCatalog *in_scope;
  GCancellable *cancellable;
  GHashTable *flipped;
  GStrv words; /* NULL unless it shows matches */
};

G_DEFINE_FINAL_TYPE (DbaSchemaTree, dba_schema_tree, ADW_TYPE_BIN)

static gboolean
is_in_scope (DbaSchemaTree *self, const DbaTable *table)
{
  return table == NULL || self->in_scope == NULL
         || dba_catalog_get_table (self->in_scope, table->schema, table->name) != NULL;
}

static void
show_node (DbaSchemaTree *self, DbaSchemaRow *row, DbaSchemaNode *node)
{
  gboolean in_scope = is_in_scope (self, node->table);
  DbaRowMark mark = DBA_ROW_MARK_NONE;

  if (node->kind == DBA_NODE_TABLE && !in_scope)
    mark = DBA_ROW_MARK_OUT_OF_SCOPE;
  else if (node->kind == DBA_NODE_COLUMN && in_scope
           && dba_guard_is_masked (self->guard, node->table, node->column->name))
    mark = DBA_ROW_MARK_MASKED;

  dba_schema_row_set_node (row, node, mark, (const char *const *) self->words);
}

static void
update_rows (DbaSchemaTree *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    show_node (self, self->rows->pdata[i], dba_schema_row_get_node (self->rows->pdata[i]));
}

/* Lends the line at @position, or NULL. */
static DbaSchemaNode *
get_node (DbaSchemaTree *self, guint position)
{
  g_autoptr (DbaSchemaNode) node = g_list_model_get_item (G_LIST_MODEL (self->lines), position);

  return node;
}

static GtkWidget *
get_row (DbaSchemaTree *self, DbaSchemaNode *node)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (dba_schema_row_get_node (self->rows->pdata[i]) == node)
      return self->rows->pdata[i];

  return NULL;
}

static void
focus_line (DbaSchemaTree *self, guint position)
{
  GtkWidget *row = NULL;

  if (get_node (self, position) == NULL)
    return;

  gtk_single_selection_set_selected (self->selection, position);
  gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", position);
  row = get_row (self, get_node (self, position));
  gtk_widget_grab_focus (row != NULL ? gtk_widget_get_parent (row) : self->list);
}

/* What it finds arrives as the guard's "changed". A failure leaves the marks that names gave. */
static void
inspect_worker (GTask *task, gpointer guard, gpointer node, GCancellable *cancellable)
{
  g_task_return_boolean (
      task, dba_guard_inspect_table (guard, DBA_SCHEMA_NODE (node)->table, cancellable, NULL));
}

static void
toggle (DbaSchemaTree *self, guint position)
{
  DbaSchemaNode *node = get_node (self, position), *next = NULL;
  g_autoptr (GPtrArray) added = NULL;
  guint n_removed = 0;

  node->expanded = !node->expanded;
  if (self->words == NULL)
    dba_schema_outline_remember (node, self->flipped);

  while ((next = get_node (self, position + 1 + n_removed)) != NULL && next->depth > node->depth)
    n_removed++;
  added = node->expanded ? dba_schema_outline_list_below (node, self->flipped) : g_ptr_array_new ();
  g_list_store_splice (self->lines, position + 1, n_removed, added->pdata, added->len);
  update_rows (self);

  /* A view is not sampled for a glance: it may cost as much as running it. */
  if (node->expanded && node->kind == DBA_NODE_TABLE && node->table->kind == DBA_TABLE_TABLE
      && is_in_scope (self, node->table))
    dba_task_run (self->guard, inspect_worker, g_object_ref (node), g_object_unref,
                  self->cancellable, NULL, NULL);
}

static void
activate_cb (DbaSchemaTree *self, guint position)
{
  DbaSchemaNode *node = get_node (self, position);

  if (node == NULL)
    return;

  if (node->kind < DBA_NODE_TABLE)
    toggle (self, position);
  else if (node->kind != DBA_NODE_ROUTINE)
    gtk_widget_activate_action (
        self->list, node->kind == DBA_NODE_TABLE ? "win.browse-table" : "win.show-structure",
        "(ss)", node->schema, node->table->name);
  else if (node->routine->definition != NULL)
    gtk_widget_activate_action (self->list, "win.open-sql", "s", node->routine->definition);
}

static void
show_menu (DbaSchemaTree *self, GtkWidget *row, double x, double y)
{
  DbaSchemaNode *node = dba_schema_row_get_node (DBA_SCHEMA_ROW (row));
  g_autoptr (GMenuModel) menu =
      dba_schema_menu_new (node, self->guard, is_in_scope (self, node->table));

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_widget_translate_coordinates (row, GTK_WIDGET (self), x, y, &x, &y);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover), &(GdkRectangle){ x, y, 1, 1 });
  /* A tooltip that is already due would cover the menu. */
  g_object_bind_property (self->popover, "visible", row, "has-tooltip", G_BINDING_INVERT_BOOLEAN);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

/* One click opens a table's rows, as in any sidebar; a column or an index takes two. */
static void
released_cb (GtkGestureSingle *gesture, int n_press, double x, double y, DbaSchemaTree *self)
{
  GtkWidget *row = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture));
  DbaSchemaNode *node = dba_schema_row_get_node (DBA_SCHEMA_ROW (row));
  DbaRowPart part = dba_schema_row_get_part_at (DBA_SCHEMA_ROW (row), x);
  guint position = 0;

  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  if (!g_list_store_find (self->lines, node, &position))
    return;

  focus_line (self, position);
  if (part == DBA_ROW_PART_MENU
      || gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY)
    {
      /* The menu's grab keeps the click from ending, and the row would then miss the next. */
      show_menu (self, row, x, y);
      gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
    }
  else if (part == DBA_ROW_PART_EXPANDER)
    toggle (self, position);
  else if (n_press == (dba_schema_node_is_expandable (node) ? 1 : 2))
    activate_cb (self, position);
}

static guint
find_parent (DbaSchemaTree *self, guint position)
{
  guint depth = get_node (self, position)->depth;

  while (depth > 0 && position > 0 && get_node (self, position)->depth >= depth)
    position--;

  return position;
}

static gboolean
key_pressed_cb (DbaSchemaTree *self, guint key, guint code, GdkModifierType state)
{
  gboolean rtl = gtk_widget_get_direction (self->list) == GTK_TEXT_DIR_RTL;
  guint position = gtk_single_selection_get_selected (self->selection);
  DbaSchemaNode *node = get_node (self, position);
  GtkWidget *row = get_row (self, node);
  gboolean inwards = key == (rtl ? GDK_KEY_Left : GDK_KEY_Right);

  if (row == NULL || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK))
    show_menu (self, row, gtk_widget_get_width (row) / 4.0, gtk_widget_get_height (row));
  else if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return GDK_EVENT_PROPAGATE;
  else if (dba_schema_node_is_expandable (node) && node->expanded != inwards)
    toggle (self, position);
  else
    focus_line (self, inwards ? position + node->expanded : find_parent (self, position));

  return GDK_EVENT_STOP;
}

static void
setup_cb (DbaSchemaTree *self, GtkListItem *item)
{
  GtkWidget *row = dba_schema_row_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
  gtk_list_item_set_child (item, row);
}

static void
bind_cb (DbaSchemaTree *self, GtkListItem *item)
{
  g_ptr_array_add (self->rows, gtk_list_item_get_child (item));
  show_node (self, DBA_SCHEMA_ROW (gtk_list_item_get_child (item)), gtk_list_item_get_item (item));
}

static void
unbind_cb (DbaSchemaTree *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->rows, gtk_list_item_get_child (item));
}

static void
dba_schema_tree_dispose (GObject *object)
{
  DbaSchemaTree *self = DBA_SCHEMA_TREE (object);

  dba_schema_tree_set_database (self, NULL);

  G_OBJECT_CLASS (dba_schema_tree_parent_class)->dispose (object);
}

static void
dba_schema_tree_finalize (GObject *object)
{
  DbaSchemaTree *self = DBA_SCHEMA_TREE (object);

  g_object_unref (self->lines);
  g_ptr_array_unref (self->rows);

  G_OBJECT_CLASS (dba_schema_tree_parent_class)->finalize (object);
}

static void
dba_schema_tree_class_init (DbaSchemaTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = dba_schema_tree_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_schema_tree_finalize;
}

static void
dba_schema_tree_init (DbaSchemaTree *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkWidget *scroller = gtk_scrolled_window_new ();

  self->rows = g_ptr_array_new ();
  self->lines = g_list_store_new (DBA_TYPE_SCHEMA_NODE);
  self->selection = gtk_single_selection_new (G_LIST_MODEL (g_object_ref (self->lines)));
  gtk_single_selection_set_autoselect (self->selection, FALSE);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), self);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cb), self);

  self->list = gtk_list_view_new (GTK_SELECTION_MODEL (self->selection), factory);
  gtk_widget_add_css_class (self->list, "navigation-sidebar");
  gtk_widget_add_css_class (self->list, "schema-tree");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Schema Tree"), -1);
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (activate_cb), self);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (self->list, keys);

  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (scroller), GTK_POLICY_NEVER,
                                  GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scroller), self->list);
  adw_bin_set_child (ADW_BIN (self), scroller);
}

void
dba_schema_tree_set_database (DbaSchemaTree *self, DbaGuard *guard)
{
  dba_cancel_and_clear (&self->cancellable);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_pointer (&self->in_scope, dba_catalog_unref);
  g_clear_pointer (&self->words, g_strfreev);
  g_list_store_remove_all (self->lines);
  g_set_object (&self->guard, guard);
  if (guard == NULL)
    return;

  /* The open lines stay with the database while another one is showing. */
  self->cancellable = g_cancellable_new ();
  self->flipped = g_object_get_data (G_OBJECT (guard), "schema-tree-flipped");
  if (self->flipped == NULL)
    {
      self->flipped = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_object_set_data_full (G_OBJECT (guard), "schema-tree-flipped", self->flipped,
                              (GDestroyNotify) g_hash_table_unref);
    }
}

void
dba_schema_tree_set_scope (DbaSchemaTree *self, DbaCatalog *in_scope)
{
  g_clear_pointer (&self->in_scope, dba_catalog_unref);
  self->in_scope = in_scope != NULL ? dba_catalog_ref (in_scope) : NULL;
  update_rows (self);
}

void
dba_schema_tree_show_matches (DbaSchemaTree *self, GPtrArray *lines, const char *const *words)
{
  gboolean same_search =
      words == NULL ? self->words == NULL
                    : self->words != NULL && g_strv_equal (words, (const char **) self->words);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->list));

  if (!same_search)
    gtk_adjustment_set_value (scroll, 0);

  g_strfreev (self->words);
  self->words = g_strdupv ((char **) words);
  g_list_store_splice (self->lines, 0, g_list_model_get_n_items (G_LIST_MODEL (self->lines)),
                       lines->pdata, lines->len);
}

void
dba_schema_tree_show_catalog (DbaSchemaTree *self, DbaCatalog *catalog)
{
  g_autoptr (GPtrArray) lines = dba_schema_outline_list (catalog, self->flipped);

  dba_schema_tree_show_matches (self, lines, NULL);
}

void
dba_schema_tree_focus_first (DbaSchemaTree *self)
{
  focus_line (self, 0);
}

void
dba_schema_tree_activate_first (DbaSchemaTree *self)
{
  if (self->words != NULL)
    activate_cb (self, 0);
}
