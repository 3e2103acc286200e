#include "ui/theme/dba-picture.h"

#include "base/dba-replace.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <math.h>

/* An exported image has twice the screen's pixels, unless it would outgrow these. */
#define EXPORT_SCALE 2.0
#define MAX_PIXELS 40e6
#define MAX_SIDE 32000.0

DbaPicture *
dba_picture_new (GtkWidget *widget, DbaPicture picture)
{
  dba_ink_init (&picture.ink, widget);
  picture.width = MAX (picture.width, 1);
  picture.height = MAX (picture.height, 1);

  return g_memdup2 (&picture, sizeof picture);
}

void
dba_picture_free (DbaPicture *self)
{
  self->destroy_data (self->data);
  g_free (self);
}

static void
draw (DbaPicture *self, cairo_surface_t *surface, double scale, gboolean opaque)
{
  cairo_t *cr = cairo_create (surface);
  g_autoptr (DbaPen) pen = dba_pen_new (cr, &self->ink);

  cairo_scale (cr, scale, scale);
  if (opaque)
    {
      dba_pen_set_color (pen, &self->ink.background, 1);
      cairo_paint (cr);
    }
  self->draw (self, pen);
  cairo_destroy (cr);
}

static GdkTexture *
new_texture (DbaPicture *self, double scale, gboolean opaque)
{
  int width = ceil (self->width * scale), height = ceil (self->height * scale);
  int stride = cairo_format_stride_for_width (CAIRO_FORMAT_ARGB32, width);
  guchar *pixels = g_malloc0_n (height, stride);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, (gsize) height * stride);
  cairo_surface_t *surface =
      cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32, width, height, stride);

  draw (self, surface, scale, opaque);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);

  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride);
}

GBytes *
dba_picture_encode_png (DbaPicture *self)
{
  double limit = MIN (sqrt (MAX_PIXELS / self->width / self->height),
                      MAX_SIDE / MAX (self->width, self->height));
  g_autoptr (GdkTexture) texture = new_texture (self, MIN (EXPORT_SCALE, limit), TRUE);

  return gdk_texture_save_to_png_bytes (texture);
}

static cairo_status_t
append_cb (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);

  return CAIRO_STATUS_SUCCESS;
}

GBytes *
dba_picture_encode_svg (DbaPicture *self)
{
  GByteArray *svg = g_byte_array_new ();
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (append_cb, svg, self->width, self->height);

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  draw (self, surface, 1, TRUE);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);

  return g_byte_array_free_to_bytes (svg);
}

typedef struct
{
  DbaPicture *picture;
  GFile *file; /* NULL for the clipboard */
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  dba_picture_free (export->picture);
  g_clear_object (&export->file);
  g_free (export);
}

static void
export_worker (GTask *task, gpointer widget, gpointer data, GCancellable *cancellable)
{
  Export *export = data;
  g_autofree char *name = export->file != NULL ? g_file_get_basename (export->file) : NULL;
  GBytes *bytes = g_ascii_strcasecmp (strrchr (name ?: "", '.') ?: "", ".svg") == 0
                      ? dba_picture_encode_svg (export->picture)
                      : dba_picture_encode_png (export->picture);
  GError *error = NULL;

  if (export->file != NULL)
    dba_file_replace_bytes (export->file, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                            NULL, &error);
  dba_task_return (task, bytes, (GDestroyNotify) g_bytes_unref, error);
}

static void
exported_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  GtkWidget *widget = GTK_WIDGET (source);
  Export *export = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_task_propagate_pointer (G_TASK (result), &error);

  if (bytes == NULL)
    dba_ui_report (widget, error);
  else if (export->file != NULL)
    {
      g_autofree char *name = g_file_get_basename (export->file);

      dba_ui_toast (widget, _ ("Saved “%s”"), name);
    }
  else
    {
      g_autoptr (GdkContentProvider) image =
          gdk_content_provider_new_for_bytes ("image/png", bytes);

      gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), image);
      dba_ui_toast (widget, _ ("Copied the image"));
    }
}

static void
start_export (GtkWidget *widget, Export export)
{
  dba_task_run (widget, export_worker, g_memdup2 (&export, sizeof export), export_free, NULL,
                exported_cb, NULL);
}

void
dba_picture_save (DbaPicture *self, GtkWidget *widget, GFile *file)
{
  start_export (widget, (Export){ self, g_object_ref (file) });
}

void
dba_picture_copy_to_clipboard (DbaPicture *self, GtkWidget *widget)
{
  start_export (widget, (Export){ self, NULL });
}

struct _DbaPainter
{
  GtkWidget *widget; /* NULL once it is gone, if a thread is still drawing */
  DbaPictureFunc new_picture;
  gboolean valid;

  DbaPicture *pending;
  int scale;
  DbaPicture *picture;
  GdkTexture *texture;
};

DbaPainter *
dba_painter_new (GtkWidget *widget, DbaPictureFunc new_picture)
{
  return g_memdup2 (&(DbaPainter){ widget, new_picture }, sizeof (DbaPainter));
}

static void
drop_last (DbaPainter *self)
{
  g_clear_pointer (&self->picture, dba_picture_free);
  g_clear_object (&self->texture);
}

void
dba_painter_free (DbaPainter *self)
{
  self->widget = NULL;
  drop_last (self);
  if (self->pending == NULL)
    g_free (self);
}

void
dba_painter_invalidate (DbaPainter *self)
{
  self->valid = FALSE;
  gtk_widget_queue_draw (self->widget);
}

static void
paint_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaPainter *self = data;

  g_task_return_pointer (task, new_texture (self->pending, self->scale, FALSE), g_object_unref);
}

static void
painted_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaPainter *self = data;

  drop_last (self);
  self->picture = g_steal_pointer (&self->pending);
  self->texture = g_task_propagate_pointer (G_TASK (result), NULL);
  if (self->widget != NULL)
    gtk_widget_queue_draw (self->widget);
  else
    dba_painter_free (self);
}

static gboolean
is_current (DbaPainter *self)
{
  DbaPicture *last = self->picture;
  DbaInk ink;

  dba_ink_init (&ink, self->widget);

  return self->valid && last != NULL && self->scale == gtk_widget_get_scale_factor (self->widget)
         && last->width == MAX (gtk_widget_get_width (self->widget), 1)
         && last->height == MAX (gtk_widget_get_height (self->widget), 1)
         && gdk_rgba_equal (&ink.background, &last->ink.background)
         && gdk_rgba_equal (&ink.accent, &last->ink.accent) && ink.text_size == last->ink.text_size
         && ink.high_contrast == last->ink.high_contrast
         && g_str_equal (ink.family, last->ink.family);
}

DbaPicture *
dba_painter_update (DbaPainter *self, GdkTexture **texture)
{
  if (self->pending == NULL && !is_current (self))
    {
      self->valid = TRUE;
      self->scale = gtk_widget_get_scale_factor (self->widget);
      self->pending = self->new_picture (self->widget);
      dba_task_run (NULL, paint_worker, self, NULL, NULL, painted_cb, self);
    }

  *texture = self->texture;
  return self->picture;
}
