#include "ui/diagram/dba-diagram-canvas.h"

#include "ui/theme/dba-pan-zoom.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_ZOOM 0.2 /* unless the whole diagram needs less */
#define MIN_OVERVIEW_ZOOM 0.2
#define NAMES_ZOOM 0.35
#define MAX_ZOOM 3.0
#define READABLE_ZOOM 0.8
#define KEY_STEP 20.0
#define DRAG_THRESHOLD 4.0

struct _DbaDiagramCanvas
{
  GtkWidget parent_instance;

  DbaScene scene;
  DbaPainter *painter;
  void (*follow) (DbaDiagramCanvas *self); /* frames the view at each new size, or NULL */

  graphene_point_t dragged; /* how far the present drag has been followed */
};

enum
{
  ACTIVATED,
  SELECTED,
  MOVED,
  MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (DbaDiagramCanvas, dba_diagram_canvas, GTK_TYPE_WIDGET)

static int
get_width (DbaDiagramCanvas *self)
{
  return MAX (gtk_widget_get_width (GTK_WIDGET (self)), 1);
}

static int
get_height (DbaDiagramCanvas *self)
{
  return MAX (gtk_widget_get_height (GTK_WIDGET (self)), 1);
}

static DbaPicture *
new_picture (GtkWidget *widget)
{
  DbaDiagramCanvas *self = DBA_DIAGRAM_CANVAS (widget);

  return dba_scene_new_picture (&self->scene, widget, get_width (self), get_height (self));
}

/* @zoom is what it would be with text of the usual size. */
static double
scale (DbaDiagramCanvas *self, double zoom)
{
  return zoom * dba_widget_get_text_scale (GTK_WIDGET (self));
}

static double
get_fitting_zoom (DbaDiagramCanvas *self)
{
  graphene_rect_t bounds = dba_scene_get_bounds (&self->scene);

  return MIN (scale (self, 1),
              MIN (get_width (self) / bounds.size.width, get_height (self) / bounds.size.height));
}

static void
center (DbaDiagramCanvas *self, const graphene_rect_t *rect)
{
  self->scene.x =
      round (rect->origin.x + (rect->size.width - get_width (self) / self->scene.zoom) / 2);
  self->scene.y =
      round (rect->origin.y + (rect->size.height - get_height (self) / self->scene.zoom) / 2);
  dba_painter_invalidate (self->painter);
}

/* By pixels of the view. The diagram never leaves the view's middle, so it cannot get lost. */
static void
pan (gpointer widget, double dx, double dy)
{
  DbaDiagramCanvas *self = widget;
  DbaScene *scene = &self->scene;
  graphene_rect_t range = dba_scene_get_bounds (scene);

  graphene_rect_offset (&range, -get_width (self) / scene->zoom / 2,
                        -get_height (self) / scene->zoom / 2);
  scene->x = CLAMP (scene->x + dx / scene->zoom, range.origin.x, range.origin.x + range.size.width);
  scene->y =
      CLAMP (scene->y + dy / scene->zoom, range.origin.y, range.origin.y + range.size.height);
  self->follow = NULL;
  dba_painter_invalidate (self->painter);
}

static void
zoom_at (gpointer widget, double factor, double x, double y)
{
  DbaDiagramCanvas *self = widget;
  double old = self->scene.zoom, least = MIN (MIN_ZOOM, get_fitting_zoom (self));

  self->scene.zoom = CLAMP (old * factor, least, scale (self, MAX_ZOOM));
  pan (self, x * (self->scene.zoom / old - 1), y * (self->scene.zoom / old - 1));
}

static void
move_selected (DbaDiagramCanvas *self, double dx, double dy)
{
  graphene_rect_offset (DBA_FRAME (self->scene.frames, self->scene.selected), dx / self->scene.zoom,
                        dy / self->scene.zoom);
  self->follow = NULL;
  dba_painter_invalidate (self->painter);
}

static void
select_box (DbaDiagramCanvas *self, int box)
{
  g_autofree char *text = box >= 0 ? dba_diagram_describe_box (self->scene.diagram, box) : NULL;

  self->scene.selected = box;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text ?: "", -1);
  g_signal_emit (self, signals[SELECTED], 0);
  dba_painter_invalidate (self->painter);
}

/* The selected box, in pixels of the view. */
static GdkRectangle
get_selected_area (DbaDiagramCanvas *self)
{
  const DbaScene *scene = &self->scene;
  const graphene_rect_t *frame = DBA_FRAME (scene->frames, scene->selected);

  return (GdkRectangle){ (frame->origin.x - scene->x) * scene->zoom,
                         (frame->origin.y - scene->y) * scene->zoom,
                         frame->size.width * scene->zoom, frame->size.height * scene->zoom };
}

static void
step (DbaDiagramCanvas *self, int dx, int dy, GdkModifierType state)
{
  int next = dba_scene_find_next (&self->scene, dx, dy);
  GdkRectangle area;

  if (state & GDK_CONTROL_MASK)
    pan (self, dx * DBA_PAN_STEP, dy * DBA_PAN_STEP);
  else if (state & GDK_SHIFT_MASK && self->scene.selected >= 0)
    {
      move_selected (self, dx * KEY_STEP, dy * KEY_STEP);
      g_signal_emit (self, signals[MOVED], 0);
    }
  else if (next >= 0)
    {
      select_box (self, next);
      area = get_selected_area (self);
      if (area.x < 0 || area.y < 0 || area.x + area.width > get_width (self)
          || area.y + area.height > get_height (self))
        center (self, DBA_FRAME (self->scene.frames, next));
    }
}

static gboolean
key_pressed_cb (DbaDiagramCanvas *self, guint key, guint code, GdkModifierType state)
{
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (state & GDK_ALT_MASK)
    return GDK_EVENT_PROPAGATE;

  if (dx != 0 || dy != 0)
    step (self, dx, dy, state);
  else if (self->scene.selected >= 0 && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    g_signal_emit (self, signals[ACTIVATED], 0);
  else if (self->scene.selected >= 0
           && (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)))
    {
      GdkRectangle area = get_selected_area (self);

      area.height = DBA_BOX_HEADER * self->scene.zoom;
      g_signal_emit (self, signals[MENU], 0, &area);
    }
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
pressed_cb (DbaDiagramCanvas *self, int n_press, double x, double y, GtkGesture *click)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (click));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  select_box (self, dba_scene_pick (&self->scene, x, y));
  if (self->scene.selected >= 0 && gdk_event_triggers_context_menu (event))
    g_signal_emit (self, signals[MENU], 0, &(GdkRectangle){ x, y, 1, 1 });
  else if (self->scene.selected >= 0 && n_press == 2)
    g_signal_emit (self, signals[ACTIVATED], 0);
}

static void
drag_begin_cb (DbaDiagramCanvas *self)
{
  self->dragged = (graphene_point_t){ 0 };
}

static void
drag_update_cb (DbaDiagramCanvas *self, double x, double y)
{
  if (self->dragged.x == 0 && self->dragged.y == 0 && hypot (x, y) < DRAG_THRESHOLD)
    return;

  if (self->scene.selected >= 0)
    move_selected (self, x - self->dragged.x, y - self->dragged.y);
  else
    pan (self, self->dragged.x - x, self->dragged.y - y);
  self->dragged = (graphene_point_t){ x, y };
}

static void
drag_end_cb (DbaDiagramCanvas *self)
{
  if (self->scene.selected >= 0 && (self->dragged.x != 0 || self->dragged.y != 0))
    g_signal_emit (self, signals[MOVED], 0);
}

static void
motion_cb (DbaDiagramCanvas *self, double x, double y)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   dba_scene_pick (&self->scene, x, y) >= 0 ? NULL : "grab");
}

/* Until the next picture is ready, the last one is moved and scaled to where it belongs. */
static void
dba_diagram_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  DbaDiagramCanvas *self = DBA_DIAGRAM_CANVAS (widget);
  const DbaScene *now = &self->scene, *then = NULL;
  GdkTexture *texture = NULL;
  DbaPicture *picture = now->diagram != NULL ? dba_painter_update (self->painter, &texture) : NULL;

  if (picture == NULL)
    return;

  then = picture->data;
  if (then->diagram != now->diagram)
    now = then;
  gtk_snapshot_append_texture (snapshot, texture,
                               &GRAPHENE_RECT_INIT ((then->x - now->x) * now->zoom,
                                                    (then->y - now->y) * now->zoom,
                                                    picture->width * now->zoom / then->zoom,
                                                    picture->height * now->zoom / then->zoom));
}

static void
dba_diagram_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  DbaDiagramCanvas *self = DBA_DIAGRAM_CANVAS (widget);

  if (self->follow != NULL)
    self->follow (self);
}

static void
dba_diagram_canvas_finalize (GObject *object)
{
  DbaDiagramCanvas *self = DBA_DIAGRAM_CANVAS (object);

  dba_painter_free (self->painter);
  dba_scene_clear (&self->scene);

  G_OBJECT_CLASS (dba_diagram_canvas_parent_class)->finalize (object);
}

static void
dba_diagram_canvas_class_init (DbaDiagramCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_diagram_canvas_finalize;
  widget_class->snapshot = dba_diagram_canvas_snapshot;
  widget_class->size_allocate = dba_diagram_canvas_size_allocate;

  signals[ACTIVATED] =
      g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[SELECTED] =
      g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MOVED] =
      g_signal_new ("moved", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MENU] = g_signal_new ("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                1, GDK_TYPE_RECTANGLE);

  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/diagram/dba-diagram-canvas.ui");
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_end_cb);
  gtk_widget_class_bind_template_callback (widget_class, motion_cb);
}

static void
dba_diagram_canvas_init (DbaDiagramCanvas *self)
{
  self->painter = dba_painter_new (GTK_WIDGET (self), new_picture);
  gtk_widget_init_template (GTK_WIDGET (self));
  dba_pan_zoom_attach (GTK_WIDGET (self), pan, zoom_at);
}

/* All of the diagram; or if no name could then be read, the selected table or else the first. */
static void
show_overview (DbaDiagramCanvas *self)
{
  DbaScene *scene = &self->scene;
  graphene_rect_t bounds = dba_scene_get_bounds (scene);

  dba_diagram_canvas_fit (self);
  self->follow = show_overview;
  if (get_width (self) == 1 || scene->zoom >= scale (self, MIN_OVERVIEW_ZOOM))
    return;

  scene->zoom = scale (self, NAMES_ZOOM);
  bounds.size.width = MIN (bounds.size.width, get_width (self) / scene->zoom);
  bounds.size.height = MIN (bounds.size.height, get_height (self) / scene->zoom);
  center (self, scene->selected >= 0 ? DBA_FRAME (scene->frames, scene->selected) : &bounds);
}

void
dba_diagram_canvas_set_diagram (DbaDiagramCanvas *self, DbaDiagram *diagram, JsonObject *places)
{
  guint n_tables = diagram->boxes->len, n_keys = diagram->edges->len;
  g_autofree char *tables =
      g_strdup_printf (ngettext ("%u table", "%u tables", n_tables), n_tables);
  g_autofree char *keys =
      g_strdup_printf (ngettext ("%u foreign key", "%u foreign keys", n_keys), n_keys);
  g_autofree char *label = g_strdup_printf (_ ("Diagram of %s and %s"), tables, keys);
  DbaScene old = self->scene;

  dba_scene_init (&self->scene, diagram);
  dba_scene_set_places (&self->scene, places);
  dba_scene_clear (&old);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_set_sensitive (GTK_WIDGET (self), TRUE);
  select_box (self, diagram->focus);
  show_overview (self);
}

const DbaScene *
dba_diagram_canvas_get_scene (DbaDiagramCanvas *self)
{
  return &self->scene;
}

void
dba_diagram_canvas_go_to (DbaDiagramCanvas *self, guint box)
{
  select_box (self, box);
  self->follow = NULL;
  if (self->scene.zoom < scale (self, READABLE_ZOOM))
    self->scene.zoom = scale (self, 1);
  center (self, DBA_FRAME (self->scene.frames, box));
}

void
dba_diagram_canvas_zoom (DbaDiagramCanvas *self, double factor)
{
  zoom_at (self, factor, get_width (self) / 2.0, get_height (self) / 2.0);
}

void
dba_diagram_canvas_fit (DbaDiagramCanvas *self)
{
  graphene_rect_t bounds = dba_scene_get_bounds (&self->scene);

  self->follow = dba_diagram_canvas_fit;
  self->scene.zoom = get_fitting_zoom (self);
  center (self, &bounds);
}
