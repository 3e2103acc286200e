#include "ui/theme/dba-pen.h"

#include <adwaita.h>
#include <math.h>

#define SCREEN_DPI 96.0
#define USUAL_TEXT_SIZE (11 * SCREEN_DPI / 72)

void
dba_ink_init (DbaInk *self, GtkWidget *widget)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  PangoContext *context = gtk_widget_get_pango_context (widget);
  const PangoFontDescription *font = pango_context_get_font_description (context);
  double dpi = pango_cairo_context_get_resolution (context);

  *self = (DbaInk){ 0 };
  self->high_contrast = adw_style_manager_get_high_contrast (adw_style_manager_get_default ());
  gtk_style_context_lookup_color (style, "view_bg_color", &self->background);
  gtk_style_context_lookup_color (style, "view_fg_color", &self->text);
  gtk_style_context_lookup_color (style, "accent_color", &self->accent);
  gtk_style_context_lookup_color (style, "popover_bg_color", &self->raised);
  for (guint i = 0; i < DBA_N_SERIES_COLORS; i++)
    {
      g_autofree char *name = g_strdup_printf ("series_%u", i + 1);

      gtk_style_context_lookup_color (style, name, &self->series[i]);
    }

  g_strlcpy (self->family, pango_font_description_get_family (font), sizeof self->family);
  self->text_size = pango_units_to_double (pango_font_description_get_size (font));
  if (!pango_font_description_get_size_is_absolute (font))
    self->text_size *= (dpi > 0 ? dpi : SCREEN_DPI) / 72;
}

double
dba_ink_get_text_scale (const DbaInk *self)
{
  return CLAMP (round (100 * self->text_size / USUAL_TEXT_SIZE) / 100, 1, 2);
}

double
dba_widget_get_text_scale (GtkWidget *widget)
{
  DbaInk ink;

  dba_ink_init (&ink, widget);
  return dba_ink_get_text_scale (&ink);
}

DbaPen *
dba_pen_new (cairo_t *cr, const DbaInk *ink)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();
  DbaPen *self = g_new0 (DbaPen, 1);

  /* Unhinted, text has the same width at every zoom and in every kind of file. */
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  pango_context_set_round_glyph_positions (context, FALSE);
  cairo_font_options_destroy (options);

  self->cr = cr != NULL ? cairo_reference (cr) : NULL;
  self->ink = ink;
  self->layout = pango_layout_new (context);
  g_object_unref (context);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);
  pango_layout_set_auto_dir (self->layout, FALSE);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  dba_pen_set_font (self, ink->text_size, FALSE);

  return self;
}

void
dba_pen_free (DbaPen *self)
{
  g_clear_pointer (&self->cr, cairo_destroy);
  g_object_unref (self->layout);
  g_free (self);
}

void
dba_pen_set_color (DbaPen *self, const GdkRGBA *color, double alpha)
{
  /* Dim words and outlines grow darker; fainter washes lie behind words, and stay as they are. */
  if (self->ink->high_contrast && color == &self->ink->text && alpha >= 0.2)
    alpha = (1 + alpha) / 2;

  cairo_set_source_rgba (self->cr, color->red, color->green, color->blue, color->alpha * alpha);
}

void
dba_pen_set_font (DbaPen *self, double pixels, gboolean bold)
{
  g_autoptr (PangoFontDescription) font = pango_font_description_new ();

  pango_font_description_set_family (font, self->ink->family);
  pango_font_description_set_absolute_size (font, pixels * PANGO_SCALE);
  pango_font_description_set_weight (font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (self->layout, font);
}

static void
set_text (DbaPen *self, const char *text, double room, double *width, double *height)
{
  int units_wide = 0, units_high = 0;

  pango_layout_set_width (self->layout, room < 1e5 ? ceil (MAX (room, 1)) * PANGO_SCALE : -1);
  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_size (self->layout, &units_wide, &units_high);
  *width = pango_units_to_double (units_wide);
  *height = pango_units_to_double (units_high);
}

double
dba_pen_measure (DbaPen *self, const char *text)
{
  double width = 0, height = 0;

  set_text (self, text, INFINITY, &width, &height);

  return width;
}

void
dba_pen_write (DbaPen *self, const char *text, double x, double y, double align, double room)
{
  double width = 0, height = 0;

  set_text (self, text, room, &width, &height);
  cairo_move_to (self->cr, x - width * align, y - height / 2);
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
}

void
dba_pen_trace_box (DbaPen *self, double x, double y, double width, double height, double radius)
{
  radius = MIN (radius, MIN (width, height) / 2);

  cairo_new_sub_path (self->cr);
  cairo_arc (self->cr, x + width - radius, y + radius, radius, -G_PI_2, 0);
  cairo_arc (self->cr, x + width - radius, y + height - radius, radius, 0, G_PI_2);
  cairo_arc (self->cr, x + radius, y + height - radius, radius, G_PI_2, G_PI);
  cairo_arc (self->cr, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (self->cr);
}
