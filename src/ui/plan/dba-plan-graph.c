#include "ui/plan/dba-plan-graph.h"

#include "ui/theme/dba-pan-zoom.h"

#include <glib/gi18n.h>

#define MIN_ZOOM 0.2 /* unless the whole plan needs less */
#define MAX_ZOOM 2.5
#define LEGIBLE_ZOOM 0.68
#define READING_ZOOM 0.85
#define ZOOM_STEP 1.25

struct _DbaPlanGraph
{
  GtkWidget parent_instance;

  DbaPlanScene scene;
  DbaPainter *painter;
  void (*follow) (DbaPlanGraph *self); /* frames the view at each new size, or NULL */
  graphene_point_t dragged;            /* how far the present drag has been followed */
  gboolean in_map;                     /* where that drag began */
};

G_DEFINE_FINAL_TYPE (DbaPlanGraph, dba_plan_graph, GTK_TYPE_WIDGET)

static guint chosen_signal;

/* In pixels of the widget. */
static graphene_size_t
get_size (DbaPlanGraph *self)
{
  return GRAPHENE_SIZE_INIT (MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1),
                             MAX (gtk_widget_get_height (GTK_WIDGET (self)), 1));
}

static DbaPicture *
new_picture (GtkWidget *widget)
{
  DbaPlanGraph *self = DBA_PLAN_GRAPH (widget);

  return dba_plan_scene_new_picture (&self->scene, widget, get_size (self).width,
                                     get_size (self).height);
}

/* @zoom is what it would be with text of the usual size. */
static double
scale (DbaPlanGraph *self, double zoom)
{
  return zoom * dba_widget_get_text_scale (GTK_WIDGET (self));
}

static double
get_fitting_zoom (DbaPlanGraph *self)
{
  return MIN (scale (self, 1), MIN (get_size (self).width / self->scene.width,
                                    get_size (self).height / self->scene.height));
}

/* What fits is centred, and what does not may be moved a little past its edge. */
static double
confine (double start, double shown, double whole, double slack)
{
  return round (shown >= whole ? (whole - shown) / 2
                               : CLAMP (start, -slack, whole - shown + slack));
}

static void
move_to (DbaPlanGraph *self, double x, double y, double slack)
{
  DbaPlanScene *scene = &self->scene;

  scene->x = confine (x, get_size (self).width / scene->zoom, scene->width, slack / scene->zoom);
  scene->y = confine (y, get_size (self).height / scene->zoom, scene->height, slack / scene->zoom);
  dba_painter_invalidate (self->painter);
}

static void
center (DbaPlanGraph *self, double x, double y)
{
  move_to (self, x - get_size (self).width / self->scene.zoom / 2,
           y - get_size (self).height / self->scene.zoom / 2, 0);
}

static void
center_node (DbaPlanGraph *self, guint id)
{
  graphene_rect_t card = dba_plan_scene_get_card (&self->scene, id);

  center (self, card.origin.x + card.size.width / 2, card.origin.y + card.size.height / 2);
}

static void
pan (gpointer widget, double dx, double dy)
{
  DbaPlanGraph *self = widget;

  self->follow = NULL;
  move_to (self, self->scene.x + dx / self->scene.zoom, self->scene.y + dy / self->scene.zoom,
           2 * DBA_PAN_STEP);
}

static void
zoom_at (gpointer widget, double factor, double x, double y)
{
  DbaPlanGraph *self = widget;
  double before = self->scene.zoom;

  self->scene.zoom =
      CLAMP (before * factor, MIN (MIN_ZOOM, get_fitting_zoom (self)), scale (self, MAX_ZOOM));
  factor = self->scene.zoom / before - 1;
  pan (self, x * factor, y * factor);
}

static void
fit (DbaPlanGraph *self)
{
  self->scene.zoom = get_fitting_zoom (self);
  center (self, 0, 0);
}

/* All of the plan; or if it could then not be read, the part round the node that matters most. */
static void
frame (DbaPlanGraph *self)
{
  GPtrArray *nodes = self->scene.plan->nodes;
  const DbaPlanNode *heaviest = nodes->pdata[0];

  fit (self);
  if (self->scene.zoom >= scale (self, LEGIBLE_ZOOM))
    return;

  for (guint i = 1; i < nodes->len; i++)
    if (((DbaPlanNode *) nodes->pdata[i])->share > heaviest->share)
      heaviest = nodes->pdata[i];
  self->scene.zoom = scale (self, READING_ZOOM);
  center_node (self, self->scene.selected >= 0 ? (guint) self->scene.selected : heaviest->id);
}

static void
mark (DbaPlanGraph *self, int id)
{
  g_autofree char *text =
      id >= 0 ? dba_plan_node_describe (self->scene.plan->nodes->pdata[id]) : NULL;

  self->scene.selected = id;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text ?: "", -1);
  dba_painter_invalidate (self->painter);
}

static gboolean
key_pressed_cb (DbaPlanGraph *self, guint key, guint code, GdkModifierType state)
{
  int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  int zoom = (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
             - (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract);
  int next = key == GDK_KEY_Home ? 0 : dba_plan_scene_find_next (&self->scene, across, down);

  if (state & GDK_ALT_MASK
      || (across == 0 && down == 0 && zoom == 0 && key != GDK_KEY_0 && key != GDK_KEY_Home))
    return GDK_EVENT_PROPAGATE;

  if (zoom != 0 || key == GDK_KEY_0)
    dba_plan_graph_zoom (self, zoom);
  else if (state & GDK_CONTROL_MASK)
    pan (self, across * DBA_PAN_STEP, down * DBA_PAN_STEP);
  else if (next >= 0)
    {
      dba_plan_graph_select (self, next);
      g_signal_emit (self, chosen_signal, 0, next);
    }

  return GDK_EVENT_STOP;
}

/* Returns: whether the point is on the map. */
static gboolean
follow_map (DbaPlanGraph *self, double x, double y, gboolean anywhere)
{
  graphene_rect_t map;

  if (!dba_plan_scene_get_map (&self->scene, get_size (self).width, get_size (self).height, &map)
      || !(anywhere || graphene_rect_contains_point (&map, &GRAPHENE_POINT_INIT (x, y))))
    return FALSE;

  self->follow = NULL;
  center (self, (x - map.origin.x) / map.size.width * self->scene.width,
          (y - map.origin.y) / map.size.height * self->scene.height);
  return TRUE;
}

static void
drag_begin_cb (DbaPlanGraph *self, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->dragged = (graphene_point_t){ 0 };
  self->in_map = follow_map (self, x, y, FALSE);
}

static void
drag_update_cb (DbaPlanGraph *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x = 0, y = 0;

  gtk_gesture_drag_get_start_point (drag, &x, &y);
  if (self->in_map)
    follow_map (self, x + dx, y + dy, TRUE);
  else if (self->dragged.x != 0 || self->dragged.y != 0
           || gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, dx, dy))
    {
      pan (self, self->dragged.x - dx, self->dragged.y - dy);
      self->dragged = (graphene_point_t){ dx, dy };
    }
}

/* A press that went nowhere is a click. */
static void
drag_end_cb (DbaPlanGraph *self, double dx, double dy, GtkGestureDrag *drag)
{
  double x = 0, y = 0;

  if (self->in_map || self->dragged.x != 0 || self->dragged.y != 0
      || !gtk_gesture_drag_get_start_point (drag, &x, &y))
    return;

  if (self->follow == frame && self->scene.zoom != get_fitting_zoom (self))
    self->follow = NULL;
  mark (self, dba_plan_scene_pick (&self->scene, x, y));
  g_signal_emit (self, chosen_signal, 0, self->scene.selected);
}

static gboolean
dba_plan_graph_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  const DbaPlanScene *scene = &DBA_PLAN_GRAPH (widget)->scene;
  int id = scene->plan != NULL && !by_keyboard ? dba_plan_scene_pick (scene, x, y) : -1;
  g_autofree char *text = id >= 0 ? dba_plan_node_describe (scene->plan->nodes->pdata[id]) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* The last picture stays until the next is drawn. */
static void
dba_plan_graph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DbaPlanGraph *self = DBA_PLAN_GRAPH (widget);
  GdkTexture *texture = NULL;
  DbaPicture *picture = self->scene.plan ? dba_painter_update (self->painter, &texture) : NULL;

  if (picture != NULL)
    gtk_snapshot_append_texture (snapshot, texture,
                                 &GRAPHENE_RECT_INIT (0, 0, picture->width, picture->height));
}

static void
dba_plan_graph_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DbaPlanGraph *self = DBA_PLAN_GRAPH (widget);

  if (self->follow != NULL)
    self->follow (self);
  else if (self->scene.plan != NULL)
    pan (self, 0, 0);
}

static void
dba_plan_graph_finalize (GObject *object)
{
  dba_painter_free (DBA_PLAN_GRAPH (object)->painter);
  dba_plan_scene_clear (&DBA_PLAN_GRAPH (object)->scene);

  G_OBJECT_CLASS (dba_plan_graph_parent_class)->finalize (object);
}

static void
dba_plan_graph_class_init (DbaPlanGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_plan_graph_finalize;
  widget_class->query_tooltip = dba_plan_graph_query_tooltip;
  widget_class->snapshot = dba_plan_graph_snapshot;
  widget_class->size_allocate = dba_plan_graph_size_allocate;

  chosen_signal = g_signal_new ("chosen", DBA_TYPE_PLAN_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_INT);

  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

/* It is insensitive, and so gets no event, until it has a plan. */
static void
dba_plan_graph_init (DbaPlanGraph *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->painter = dba_painter_new (widget, new_picture);
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "has-tooltip", TRUE,
                "sensitive", FALSE, NULL);

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  dba_pan_zoom_attach (widget, pan, zoom_at);
}

void
dba_plan_graph_set_plan (DbaPlanGraph *self, DbaPlan *plan)
{
  guint n_steps = plan->nodes->len;
  g_autofree char *label = g_strdup_printf (
      ngettext ("Graph of a plan with %u step", "Graph of a plan with %u steps", n_steps), n_steps);
  DbaPlanScene old = self->scene;

  dba_plan_scene_init (&self->scene, plan);
  self->scene.metric = old.metric;
  dba_plan_scene_clear (&old);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_set_sensitive (GTK_WIDGET (self), TRUE);
  mark (self, -1);
  self->follow = frame;
  frame (self);
}

void
dba_plan_graph_set_metric (DbaPlanGraph *self, DbaPlanMetric metric)
{
  self->scene.metric = metric;
  dba_painter_invalidate (self->painter);
}

const DbaPlanScene *
dba_plan_graph_get_scene (DbaPlanGraph *self)
{
  return &self->scene;
}

void
dba_plan_graph_select (DbaPlanGraph *self, int id)
{
  DbaPlanScene *scene = &self->scene;
  graphene_rect_t card = dba_plan_scene_get_card (scene, MAX (id, 0));
  graphene_rect_t view =
      GRAPHENE_RECT_INIT (scene->x, scene->y, get_size (self).width / scene->zoom,
                          get_size (self).height / scene->zoom);

  mark (self, id);
  if (id < 0
      || (scene->zoom >= scale (self, LEGIBLE_ZOOM) && graphene_rect_contains_rect (&view, &card)))
    return;

  if (self->follow != frame)
    self->follow = NULL;
  scene->zoom = MAX (scene->zoom, scale (self, READING_ZOOM));
  center_node (self, id);
}

void
dba_plan_graph_zoom (DbaPlanGraph *self, int direction)
{
  if (direction != 0)
    zoom_at (self, pow (ZOOM_STEP, direction), get_size (self).width / 2,
             get_size (self).height / 2);
  else
    {
      self->follow = fit;
      fit (self);
    }
}
