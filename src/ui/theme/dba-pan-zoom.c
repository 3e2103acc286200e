#include "ui/theme/dba-pan-zoom.h"

#include <math.h>

#define WHEEL_ZOOM 1.15

typedef struct
{
  GtkWidget *widget;
  void (*pan) (gpointer widget, double dx, double dy);
  void (*zoom) (gpointer widget, double factor, double x, double y);
  graphene_point_t pointer;
  double pinched; /* how far the present pinch has been followed */
} PanZoom;

static void
motion_cb (PanZoom *self, double x, double y)
{
  self->pointer = (graphene_point_t){ x, y };
}

static gboolean
scroll_cb (PanZoom *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll));
  double unit =
      gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_WHEEL ? DBA_PAN_STEP : 1;

  if (state & GDK_CONTROL_MASK)
    self->zoom (self->widget, pow (WHEEL_ZOOM, -dy * unit / DBA_PAN_STEP), self->pointer.x,
                self->pointer.y);
  else if (state & GDK_SHIFT_MASK)
    self->pan (self->widget, dy * unit, dx * unit);
  else
    self->pan (self->widget, dx * unit, dy * unit);

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (PanZoom *self)
{
  self->pinched = 1;
}

static void
pinch_cb (PanZoom *self, double scale, GtkGesture *pinch)
{
  double x = 0, y = 0;

  gtk_gesture_get_bounding_box_center (pinch, &x, &y);
  self->zoom (self->widget, scale / self->pinched, x, y);
  self->pinched = scale;
}

void
dba_pan_zoom_attach (GtkWidget *widget, void (*pan) (gpointer widget, double dx, double dy),
                     void (*zoom) (gpointer widget, double factor, double x, double y))
{
  PanZoom *self = g_memdup2 (&(PanZoom){ widget, pan, zoom }, sizeof (PanZoom));
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *pinch = gtk_gesture_zoom_new ();

  g_object_set_data_full (G_OBJECT (widget), "pan-zoom", self, g_free);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
}
