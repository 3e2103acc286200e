#include "ui/plan/dba-plan-table.h"

#include "ui/plan/dba-plan-row.h"

#include <glib/gi18n.h>

struct _DbaPlanTable
{
  AdwBin parent_instance;

  DbaPlanSheet *sheet;
  GtkWidget *heading;
  GtkWidget *list;
  GtkStringList *ids; /* of the nodes that no fold hides, in order; the selection owns it */
  GtkSingleSelection *selection;
  gboolean is_told; /* of a selection, which is then no news */
};

G_DEFINE_FINAL_TYPE (DbaPlanTable, dba_plan_table, ADW_TYPE_BIN)

static guint chosen_signal;

/* Past the end it is the number of nodes. */
static guint
get_id (DbaPlanTable *self, guint position)
{
  const char *id = gtk_string_list_get_string (self->ids, position);

  return id != NULL ? g_ascii_strtoull (id, NULL, 10) : self->sheet->plan->nodes->len;
}

/* Of the first row whose node is @id or comes after it. */
static guint
find_position (DbaPlanTable *self, guint id)
{
  guint low = 0, high = g_list_model_get_n_items (G_LIST_MODEL (self->ids));

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (get_id (self, middle) < id)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

/* The id after the last of the node's descendants. */
static guint
find_end (const DbaPlanNode *node)
{
  while (node->children->len > 0)
    node = node->children->pdata[node->children->len - 1];

  return node->id + 1;
}

static void
list_nodes (DbaPlanTable *self, guint from, guint to)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  guint position = find_position (self, from);
  g_auto (GStrv) ids = NULL;
  char id[12];

  for (guint i = from; i < to && (from == 0 || !self->sheet->folded[from - 1]);
       i = self->sheet->folded[i] ? find_end (self->sheet->plan->nodes->pdata[i]) : i + 1)
    {
      g_snprintf (id, sizeof id, "%u", i);
      g_strv_builder_add (builder, id);
    }

  ids = g_strv_builder_end (builder);
  gtk_string_list_splice (self->ids, position, find_position (self, to) - position,
                          (const char *const *) ids);
}

static void
redraw (DbaPlanTable *self)
{
  gtk_widget_queue_draw (self->heading);
  for (GtkWidget *item = gtk_widget_get_first_child (self->list); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    if (gtk_widget_get_first_child (item) != NULL)
      gtk_widget_queue_draw (gtk_widget_get_first_child (item));
}

static void
fold (DbaPlanTable *self, guint id, gboolean folded)
{
  if (self->sheet->folded[id] == folded)
    return;

  self->sheet->folded[id] = folded;
  list_nodes (self, id + 1, find_end (self->sheet->plan->nodes->pdata[id]));
  redraw (self);
}

static void
activate_cb (DbaPlanTable *self, guint position)
{
  fold (self, get_id (self, position), !self->sheet->folded[get_id (self, position)]);
}

static void
pressed_cb (DbaPlanTable *self, int n_press, double x, double y, GtkGesture *click)
{
  GtkWidget *row = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (click));
  int id = dba_plan_row_pick_arrow (DBA_PLAN_ROW (row), x);

  if (id < 0)
    return;

  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  fold (self, id, !self->sheet->folded[id]);
}

static gboolean
key_pressed_cb (DbaPlanTable *self, guint key)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || position == GTK_INVALID_LIST_POSITION)
    return GDK_EVENT_PROPAGATE;

  fold (self, get_id (self, position), key == GDK_KEY_Left);
  return GDK_EVENT_STOP;
}

static void
selected_cb (DbaPlanTable *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  if (!self->is_told && position != GTK_INVALID_LIST_POSITION)
    g_signal_emit (self, chosen_signal, 0, get_id (self, position));
}

static void
setup_cb (DbaPlanTable *self, GtkListItem *item)
{
  GtkWidget *row = dba_plan_row_new (self->sheet);
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_object (click, "pressed", G_CALLBACK (pressed_cb), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
  gtk_list_item_set_child (item, row);
}

static void
bind_cb (DbaPlanTable *self, GtkListItem *item)
{
  const char *id = gtk_string_object_get_string (gtk_list_item_get_item (item));

  dba_plan_row_set_node (DBA_PLAN_ROW (gtk_list_item_get_child (item)),
                         (int) g_ascii_strtoll (id, NULL, 10));
}

static void
dba_plan_table_finalize (GObject *object)
{
  dba_plan_sheet_release (DBA_PLAN_TABLE (object)->sheet);

  G_OBJECT_CLASS (dba_plan_table_parent_class)->finalize (object);
}

static void
dba_plan_table_class_init (DbaPlanTableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_plan_table_finalize;
  chosen_signal = g_signal_new ("chosen", DBA_TYPE_PLAN_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_INT);
}

static void
dba_plan_table_init (DbaPlanTable *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->ids = gtk_string_list_new (NULL);
  self->selection = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                  TRUE, "model", self->ids, NULL);
  g_object_unref (self->ids);
  self->list = gtk_list_view_new (GTK_SELECTION_MODEL (self->selection), factory);

  g_signal_connect_object (factory, "setup", G_CALLBACK (setup_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "selection-changed", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (activate_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (self->list, keys);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Steps of the Plan"), -1);

  gtk_widget_add_css_class (box, "plan-table");
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "child", self->list, NULL));
  adw_bin_set_child (ADW_BIN (self), box);
}

GtkWidget *
dba_plan_table_new (DbaPlan *plan)
{
  DbaPlanTable *self = g_object_new (DBA_TYPE_PLAN_TABLE, NULL);

  self->sheet = dba_plan_sheet_new (plan);
  self->heading = dba_plan_row_new (self->sheet);
  gtk_widget_add_css_class (self->heading, "plan-heading");
  gtk_box_prepend (GTK_BOX (adw_bin_get_child (ADW_BIN (self))), self->heading);
  list_nodes (self, 0, plan->nodes->len);
  return GTK_WIDGET (self);
}

void
dba_plan_table_set_metric (DbaPlanTable *self, DbaPlanMetric metric)
{
  self->sheet->first = metric;
  redraw (self);
}

static void
unfold_above (DbaPlanTable *self, const DbaPlanNode *node)
{
  if (node->parent == NULL)
    return;

  unfold_above (self, node->parent);
  fold (self, node->parent->id, FALSE);
}

void
dba_plan_table_select (DbaPlanTable *self, int id)
{
  guint position = GTK_INVALID_LIST_POSITION;

  self->is_told = TRUE;
  if (id >= 0)
    {
      unfold_above (self, self->sheet->plan->nodes->pdata[id]);
      position = find_position (self, id);
      gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", position);
    }
  gtk_single_selection_set_selected (self->selection, position);
  self->is_told = FALSE;
}
