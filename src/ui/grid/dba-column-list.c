#include "ui/grid/dba-column-list.h"

#include "table/dba-filter.h"
#include "ui/common/dba-widgets.h"
#include "ui/grid/dba-grid.h"

#define BATCH 14
#define FEW_COLUMNS 12 /* need no search */

struct _DbaColumnList
{
  AdwBin parent_instance;

  GtkEditable *search;
  GtkScrolledWindow *scroller;
  GtkListBox *list;

  DbaColumnRowFunc create;
  DbaColumnUpdateFunc update;
  gpointer data;
  DbaResult *heading; /* the columns, without keeping the rows alive */
  guint n_considered;
  guint grow_id;
};

G_DEFINE_FINAL_TYPE (DbaColumnList, dba_column_list, ADW_TYPE_BIN)

guint
dba_column_list_get_column_of (GtkWidget *widget)
{
  GtkWidget *row = gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_BOX_ROW);

  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "column"));
}

static void
add_row (DbaColumnList *self, guint column, const char *name)
{
  GtkWidget *row = gtk_list_box_row_new ();
  GtkWidget *child = self->create (name, self->data);

  g_object_set_data (G_OBJECT (row), "column", GUINT_TO_POINTER (column));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (row), child);
  self->update (child, column, self->data);
  gtk_list_box_append (self->list, row);
}

static void
grow (DbaColumnList *self)
{
  g_autoptr (DbaFilter) wanted =
      dba_filter_new (0, DBA_TEST_CONTAINS, gtk_editable_get_text (self->search));
  g_autoptr (GString) name = g_string_new (NULL);
  guint n_added = 0;

  for (; n_added < BATCH && self->n_considered < dba_result_get_n_columns (self->heading);
       self->n_considered++)
    {
      dba_grid_word_name (dba_result_get_columns (self->heading)[self->n_considered].name, name);
      if (dba_filter_passes (wanted, &(DbaCell){ name->str, name->len, DBA_KIND_TEXT }))
        {
          add_row (self, self->n_considered, name->str);
          n_added++;
        }
    }
}

static gboolean
grow_cb (gpointer data)
{
  DbaColumnList *self = data;

  self->grow_id = 0;
  grow (self);

  return G_SOURCE_REMOVE;
}

static void
scrolled_cb (DbaColumnList *self, GtkAdjustment *adjustment)
{
  double ahead = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_value (adjustment);

  if (self->grow_id == 0 && ahead <= 2 * gtk_adjustment_get_page_size (adjustment))
    self->grow_id = g_idle_add (grow_cb, self);
}

static void
refill_cb (DbaColumnList *self)
{
  dba_widget_empty (self->list);

  self->n_considered = 0;
  grow (self);
}

static void
row_activated_cb (DbaColumnList *self, GtkWidget *row)
{
  g_signal_emit_by_name (self, "column-activated", dba_column_list_get_column_of (row));
}

static void
search_activated_cb (DbaColumnList *self)
{
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self->list, 0);

  if (first != NULL)
    row_activated_cb (self, GTK_WIDGET (first));
}

static void
stop_search_cb (DbaColumnList *self)
{
  GtkWidget *popover = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER);

  gtk_editable_set_text (self->search, "");
  if (popover != NULL)
    gtk_popover_popdown (GTK_POPOVER (popover));
}

void
dba_column_list_update (DbaColumnList *self)
{
  GtkListBoxRow *row = NULL;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    self->update (gtk_list_box_row_get_child (row),
                  dba_column_list_get_column_of (GTK_WIDGET (row)), self->data);
}

void
dba_column_list_set_result (DbaColumnList *self, DbaResult *result)
{
  if (dba_result_has_columns_of (result, self->heading))
    {
      dba_column_list_update (self);
      return;
    }

  g_object_unref (self->heading);
  self->heading =
      dba_result_new (dba_result_get_columns (result), dba_result_get_n_columns (result));
  gtk_widget_set_visible (GTK_WIDGET (self->search),
                          dba_result_get_n_columns (result) > FEW_COLUMNS);
  gtk_editable_set_text (self->search, "");
  refill_cb (self);
}

void
dba_column_list_set_max_height (DbaColumnList *self, int height)
{
  gtk_scrolled_window_set_max_content_height (self->scroller, height);
  gtk_scrolled_window_set_propagate_natural_height (self->scroller, TRUE);
}

static void
dba_column_list_dispose (GObject *object)
{
  DbaColumnList *self = DBA_COLUMN_LIST (object);

  G_OBJECT_CLASS (dba_column_list_parent_class)->dispose (object);

  g_clear_handle_id (&self->grow_id, g_source_remove);
  g_clear_object (&self->heading);
}

static void
dba_column_list_class_init (DbaColumnListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_column_list_dispose;
  g_signal_new ("column-activated", DBA_TYPE_COLUMN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-column-list.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaColumnList, search);
  gtk_widget_class_bind_template_child (widget_class, DbaColumnList, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaColumnList, list);
  gtk_widget_class_bind_template_callback (widget_class, refill_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, scrolled_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, stop_search_cb);
}

static void
dba_column_list_init (DbaColumnList *self)
{
  self->heading = dba_result_new (NULL, 0);
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaColumnList *
dba_column_list_new (DbaColumnRowFunc create, DbaColumnUpdateFunc update, gpointer data)
{
  DbaColumnList *self = g_object_new (DBA_TYPE_COLUMN_LIST, NULL);

  self->create = create;
  self->update = update;
  self->data = data;

  return self;
}
