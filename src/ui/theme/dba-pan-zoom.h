#pragma once

#include <gtk/gtk.h>

/* Pixels that a notch of the wheel, or an arrow key, pans by. */
#define DBA_PAN_STEP 60.0

/* Has the wheel and the touchpad pan a canvas, and with Ctrl or a pinch zoom it. Distances and
 * points are in pixels of the widget. */
void dba_pan_zoom_attach (GtkWidget *widget, void (*pan) (gpointer widget, double dx, double dy),
                          void (*zoom) (gpointer widget, double factor, double x, double y));
