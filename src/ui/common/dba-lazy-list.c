#include "ui/common/dba-lazy-list.h"

#define MAX_ROW_WIDTH 720
#define END_MARGIN 18

/* Rows this far beyond the viewport are built, and those three times as far are dropped. */
#define OVERSCAN 300

/* Building stops for this frame once it has taken so long. */
#define BUDGET_US 8000

typedef struct
{
  GtkWidget *widget; /* or NULL */
  int height;        /* as last measured, or a guess */
} Row;

struct _DbaLazyList
{
  GtkWidget parent_instance;

  GListModel *model;
  const DbaRowFactory *factory;
  GArray *rows;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */

  /* The viewport begins @offset pixels into row @anchor. It is not kept as a distance from the
   * top, because that changes whenever a guess gives way to a measurement. */
  guint anchor;
  double offset;
  gboolean follows;   /* it has been asked to, at some time */
  gboolean following; /* it does now, and the anchor is ignored */
  guint stop;         /* the row that following keeps in view, or 0 */

  gboolean configuring;
  guint tick_id;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (DbaLazyList, dba_lazy_list, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static Row *
get_row (DbaLazyList *self, guint index)
{
  return &g_array_index (self->rows, Row, index);
}

static int
get_row_top (DbaLazyList *self, guint index)
{
  int y = 0;

  for (guint i = 0; i < index; i++)
    y += get_row (self, i)->height;

  return y;
}

static int
get_total_height (DbaLazyList *self)
{
  return get_row_top (self, self->rows->len) + END_MARGIN;
}

static void
set_anchor (DbaLazyList *self, double y)
{
  self->anchor = 0;
  while (self->anchor + 1 < self->rows->len && y >= get_row (self, self->anchor)->height)
    y -= get_row (self, self->anchor++)->height;
  self->offset = y;
}

/* Where the viewport begins, by the heights that are known now. */
static int
get_scroll (DbaLazyList *self)
{
  int most = MAX (get_total_height (self) - gtk_widget_get_height (GTK_WIDGET (self)), 0);
  int y = get_row_top (self, self->anchor) + self->offset;

  if (self->following && self->stop > 0 && self->stop < self->rows->len)
    return MIN (most, get_row_top (self, self->stop));

  return self->following ? most : CLAMP (y, 0, most);
}

/* Returns: the width that the row gets. */
static int
measure_row (DbaLazyList *self, Row *row)
{
  int width = MIN (gtk_widget_get_width (GTK_WIDGET (self)), MAX_ROW_WIDTH);
  int least = 0;

  gtk_widget_measure (row->widget, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  width = MAX (width, least);
  gtk_widget_measure (row->widget, GTK_ORIENTATION_VERTICAL, width, NULL, &row->height, NULL, NULL);

  return width;
}

/* Children stay in the order of their rows, which is how a screen reader meets them. */
static void
build_row (DbaLazyList *self, guint index)
{
  g_autoptr (GObject) item = g_list_model_get_item (self->model, index);
  GtkWidget *previous = NULL;
  Row *row = get_row (self, index);

  for (guint i = index; i > 0 && previous == NULL; i--)
    previous = get_row (self, i - 1)->widget;

  row->widget = self->factory->build (item);
  gtk_widget_insert_after (row->widget, GTK_WIDGET (self), previous);
  measure_row (self, row);
}

/* The row without a widget that is most needed, or -1. Those in view come first, from the edge
 * that is held still. */
static int
find_missing_row (DbaLazyList *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  int y = -get_scroll (self);
  int in_view = -1, near = -1;

  for (guint i = 0; i < self->rows->len && y < height + OVERSCAN; i++)
    {
      Row *row = get_row (self, i);

      if (row->widget == NULL && y < height && y + row->height > 0)
        in_view = in_view < 0 || self->following ? (int) i : in_view;
      else if (row->widget == NULL && y + row->height > -OVERSCAN && (near < 0 || y < 0))
        near = i;
      y += row->height;
    }

  return in_view >= 0 ? in_view : near;
}

static void
drop_far_rows (DbaLazyList *self)
{
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  int y = -get_scroll (self);

  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = get_row (self, i);

      if (row->widget != focused && (y + row->height < -3 * OVERSCAN || y > height + 3 * OVERSCAN))
        g_clear_pointer (&row->widget, gtk_widget_unparent);
      y += row->height;
    }
}

/* Widgets may not come and go during allocation, so they do here, just before it. */
static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  DbaLazyList *self = DBA_LAZY_LIST (widget);
  gint64 deadline = g_get_monotonic_time () + BUDGET_US;
  int missing = -1;

  if (gtk_widget_get_width (widget) > 0)
    {
      drop_far_rows (self);
      while ((missing = find_missing_row (self)) >= 0 && g_get_monotonic_time () < deadline)
        build_row (self, missing);
    }

  if (missing >= 0)
    return G_SOURCE_CONTINUE;

  self->tick_id = 0;
  return G_SOURCE_REMOVE;
}

static void
queue_building (DbaLazyList *self)
{
  if (self->tick_id == 0)
    self->tick_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), tick_cb, NULL, NULL);
}

static void
dba_lazy_list_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DbaLazyList *self = DBA_LAZY_LIST (widget);
  int scroll = 0, y = 0;

  for (guint i = 0; i < self->rows->len; i++)
    if (get_row (self, i)->widget != NULL)
      measure_row (self, get_row (self, i));

  scroll = get_scroll (self);
  set_anchor (self, scroll);
  for (guint i = 0; i < self->rows->len; i++)
    {
      Row *row = get_row (self, i);

      if (row->widget != NULL)
        {
          int row_width = measure_row (self, row);
          GtkAllocation area = { MAX (width - row_width, 0) / 2, y - scroll, row_width,
                                 row->height };

          gtk_widget_size_allocate (row->widget, &area, -1);
        }
      y += row->height;
    }

  self->configuring = TRUE;
  if (self->adjustments[GTK_ORIENTATION_VERTICAL] != NULL)
    gtk_adjustment_configure (self->adjustments[GTK_ORIENTATION_VERTICAL], scroll, 0,
                              MAX (y + END_MARGIN, height), height * 0.1, height * 0.9, height);
  self->configuring = FALSE;

  if (find_missing_row (self) >= 0)
    queue_building (self);
}

/* Rows beyond the viewport are ready, but drawing them would be wasted. */
static void
dba_lazy_list_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  for (GtkWidget *row = gtk_widget_get_first_child (widget); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    {
      graphene_rect_t bounds;

      if (gtk_widget_compute_bounds (row, widget, &bounds)
          && bounds.origin.y < gtk_widget_get_height (widget)
          && bounds.origin.y + bounds.size.height > 0)
        gtk_widget_snapshot_child (widget, row, snapshot);
    }
}

/* Here and below, asking only for an allocation can leave the pane blank on GTK 4.8: the scroll
 * bars ask for a layout in the middle of it, and that request is lost. */
static void
value_changed_cb (DbaLazyList *self, GtkAdjustment *adjustment)
{
  double value = gtk_adjustment_get_value (adjustment);

  if (self->configuring)
    return;

  set_anchor (self, value);
  self->stop = 0;
  self->following = self->follows
                    && value + gtk_adjustment_get_page_size (adjustment) + 1
                           >= gtk_adjustment_get_upper (adjustment);
  queue_building (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

/* Brings what the keyboard has reached into view, and with it the rows that it may reach next. */
static gboolean
dba_lazy_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkAdjustment *adjustment = DBA_LAZY_LIST (widget)->adjustments[GTK_ORIENTATION_VERTICAL];
  GtkWidget *focus = NULL;
  graphene_rect_t bounds;

  if (!GTK_WIDGET_CLASS (dba_lazy_list_parent_class)->focus (widget, direction))
    return FALSE;

  focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  if (adjustment != NULL && focus != NULL && gtk_widget_compute_bounds (focus, widget, &bounds))
    {
      double top = gtk_adjustment_get_value (adjustment) + bounds.origin.y;

      gtk_adjustment_clamp_page (adjustment, top - END_MARGIN,
                                 top + bounds.size.height + END_MARGIN);
    }

  return TRUE;
}

static void
items_changed_cb (DbaLazyList *self, guint position, guint removed, guint added)
{
  g_autofree Row *fresh = g_new0 (Row, added + 1);
  guint replaced = MIN (removed, added);

  for (guint i = 0; i < added; i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (self->model, position + i);

      /* A row that is replaced has usually just grown a little. */
      fresh[i].height = removed == 1 && added == 1 ? get_row (self, position)->height
                                                   : self->factory->guess_height (item);
    }

  for (guint i = 0; i < removed; i++)
    g_clear_pointer (&get_row (self, position + i)->widget, gtk_widget_unparent);

  /* A list at its very top stays there, to show what is new. */
  if (self->anchor == 0 && self->offset <= 0)
    self->offset = 0;
  else if (self->anchor >= position + removed && self->anchor < self->rows->len)
    self->anchor += added - removed;
  else if (self->anchor >= position + replaced)
    self->anchor = position + replaced;

  if (self->stop > 0 && self->stop >= position + removed)
    self->stop += added - removed;

  if (removed > 0)
    g_array_remove_range (self->rows, position, removed);
  g_array_insert_vals (self->rows, position, fresh, added);

  queue_building (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
set_adjustment (DbaLazyList *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[orientation], self);
  g_clear_object (&self->adjustments[orientation]);
  if (adjustment == NULL)
    return;

  self->adjustments[orientation] = g_object_ref_sink (adjustment);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (value_changed_cb), self);
}

static void
dba_lazy_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (DBA_LAZY_LIST (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
dba_lazy_list_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  DbaLazyList *self = DBA_LAZY_LIST (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
dba_lazy_list_dispose (GObject *object)
{
  DbaLazyList *self = DBA_LAZY_LIST (object);

  for (guint i = 0; self->rows != NULL && i < self->rows->len; i++)
    g_clear_pointer (&get_row (self, i)->widget, gtk_widget_unparent);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_object (&self->model);
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);

  G_OBJECT_CLASS (dba_lazy_list_parent_class)->dispose (object);
}

static void
dba_lazy_list_class_init (DbaLazyListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = dba_lazy_list_dispose;
  object_class->get_property = dba_lazy_list_get_property;
  object_class->set_property = dba_lazy_list_set_property;
  widget_class->size_allocate = dba_lazy_list_size_allocate;
  widget_class->snapshot = dba_lazy_list_snapshot;
  widget_class->focus = dba_lazy_list_focus;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
dba_lazy_list_init (DbaLazyList *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
dba_lazy_list_bind (DbaLazyList *self, GListModel *model, const DbaRowFactory *factory)
{
  g_return_if_fail (self->model == NULL);

  self->model = g_object_ref (model);
  self->factory = factory;
  g_signal_connect_object (model, "items-changed", G_CALLBACK (items_changed_cb), self,
                           G_CONNECT_SWAPPED);
  items_changed_cb (self, 0, 0, g_list_model_get_n_items (model));
}

void
dba_lazy_list_follow (DbaLazyList *self)
{
  self->follows = self->following = TRUE;
  self->stop = 0;
  queue_building (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
dba_lazy_list_stop_at (DbaLazyList *self, guint index)
{
  self->stop = MAX (index, self->anchor);
}

void
dba_lazy_list_hold (DbaLazyList *self)
{
  self->following = FALSE;
}
