#pragma once

#include <gtk/gtk.h>

#define DBA_N_SERIES_COLORS 8

/* A widget's colours and typeface as plain values, which any thread may draw with. */
typedef struct
{
  GdkRGBA background;
  GdkRGBA text;
  GdkRGBA accent;
  GdkRGBA raised;
  GdkRGBA series[DBA_N_SERIES_COLORS];
  char family[64];
  gboolean high_contrast;
  double text_size; /* in pixels */
} DbaInk;

void dba_ink_init (DbaInk *self, GtkWidget *widget);

/* How much larger than usual the person has their text, from 1 to 2. A drawing whose sizes are
 * fixed is zoomed by this. */
double dba_ink_get_text_scale (const DbaInk *self);
double dba_widget_get_text_scale (GtkWidget *widget);

/* Draws charts and diagrams with cairo, alike for the screen and for a file. For one thread. */
typedef struct
{
  cairo_t *cr;
  PangoLayout *layout;
  const DbaInk *ink;
} DbaPen;

/* With a NULL @cr, the pen only measures. */
DbaPen *dba_pen_new (cairo_t *cr, const DbaInk *ink);
void dba_pen_free (DbaPen *self);

void dba_pen_set_color (DbaPen *self, const GdkRGBA *color, double alpha);
void dba_pen_set_font (DbaPen *self, double pixels, gboolean bold);

/* Text is plain, on one line. */
double dba_pen_measure (DbaPen *self, const char *text);

/* @y is the middle of the line. @x is its left for an @align of 0, and its right for 1. Text wider
 * than @room is cut short. */
void dba_pen_write (DbaPen *self, const char *text, double x, double y, double align, double room);

/* Adds a rounded rectangle to the path. */
void dba_pen_trace_box (DbaPen *self, double x, double y, double width, double height,
                        double radius);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaPen, dba_pen_free)
