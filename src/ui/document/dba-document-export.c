#include "ui/document/dba-document-export.h"

#include "base/dba-files.h"
#include "base/dba-replace.h"
#include "ui/chart/dba-plot.h"
#include "ui/common/dba-ui.h"
#include "ui/document/dba-document-html.h"

#include <glib/gi18n.h>

#define CHART_WIDTH 830
#define CHART_HEIGHT 400

typedef struct
{
  DbaDocument *document;
  char *title;
  GFile *file;         /* NULL for the clipboard */
  GPtrArray *pictures; /* of DbaPicture or NULL, for each section of a report */
  char *text;
} Export;

static void
picture_free (gpointer picture)
{
  if (picture != NULL)
    dba_picture_free (picture);
}

static void
export_free (gpointer data)
{
  Export *self = data;

  dba_document_unref (self->document);
  g_free (self->title);
  g_clear_object (&self->file);
  g_ptr_array_unref (self->pictures);
  g_free (self->text);
  g_free (self);
}

/* A document is read on white, whatever the window's theme. */
static DbaPicture *
new_picture (GtkWidget *widget, DbaChart *chart)
{
  DbaPicture *picture = dba_plot_picture_new (
      widget, chart, 0, CHART_WIDTH, MAX (CHART_HEIGHT, dba_plot_get_natural_height (chart)));

  gdk_rgba_parse (&picture->ink.background, "white");
  gdk_rgba_parse (&picture->ink.text, "#241f31");

  return picture;
}

static char *
embed_chart (GBytes *png)
{
  g_autofree char *base64 = g_base64_encode (g_bytes_get_data (png, NULL), g_bytes_get_size (png));

  return g_strconcat ("data:image/png;base64,", base64, NULL);
}

/* Beside sales.md, the third section's is sales-chart-3.png. Returns: its address. */
static char *
save_chart (GFile *document, guint index, GBytes *png, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) folder = g_file_get_parent (document);
  g_autofree char *base = g_file_get_basename (document);
  const char *end = strrchr (base, '.') ?: strchr (base, '\0');
  g_autofree char *name =
      g_strdup_printf ("%.*s-chart-%u.png", (int) (end - base), base, index + 1);
  g_autoptr (GFile) file = g_file_get_child (folder, name);

  if (!dba_file_replace_bytes (file, g_bytes_get_data (png, NULL), g_bytes_get_size (png),
                               cancellable, error))
    return NULL;

  return g_uri_escape_string (name, NULL, FALSE);
}

static gboolean
is_html (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);
  const char *extension = strrchr (name, '.') ?: "";

  return g_ascii_strcasecmp (extension, ".html") == 0
         || g_ascii_strcasecmp (extension, ".htm") == 0;
}

static gboolean
save (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Export *self = data;
  g_autoptr (GPtrArray) charts = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *markdown = NULL;

  g_ptr_array_set_size (charts, self->pictures->len);
  for (guint i = 0; i < self->pictures->len; i++)
    if (self->pictures->pdata[i] != NULL)
      {
        g_autoptr (GBytes) png = dba_picture_encode_png (self->pictures->pdata[i]);

        charts->pdata[i] = is_html (self->file)
                               ? embed_chart (png)
                               : save_chart (self->file, i, png, cancellable, error);
        if (charts->pdata[i] == NULL)
          return FALSE;
      }

  markdown = dba_document_to_markdown (self->document, charts);
  self->text = is_html (self->file) ? dba_document_render_html (self->title, markdown,
                                                                self->document->report == NULL)
                                    : g_steal_pointer (&markdown);

  return dba_file_replace_bytes (self->file, self->text, strlen (self->text), cancellable, error);
}

static void
saved_cb (gpointer widget, gpointer data)
{
  g_autofree char *name = g_file_get_basename (((Export *) data)->file);

  dba_ui_toast (widget, _ ("Saved “%s”"), name);
}

static gboolean
write_text (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Export *self = data;

  self->text = dba_document_to_markdown (self->document, NULL);
  return TRUE;
}

static void
written_cb (gpointer widget, gpointer data)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), ((Export *) data)->text);
  dba_ui_toast (widget, _ ("Copied as Markdown"));
}

static Export *
export_new (DbaDocument *document)
{
  Export *self = g_new0 (Export, 1);

  self->document = dba_document_ref (document);
  self->pictures = g_ptr_array_new_with_free_func (picture_free);
  return self;
}

void
dba_document_copy (DbaDocument *self, GtkWidget *widget, DbaJob **slot)
{
  static const DbaJobType job = { write_text, written_cb, .free_data = export_free };

  dba_job_start (slot, &job, widget, export_new (self));
}

void
dba_document_export (DbaDocument *self, GtkWidget *widget, DbaJob **slot, const char *title,
                     GFile *file)
{
  static const DbaJobType job = { save, saved_cb, .free_data = export_free };
  Export *export = export_new (self);

  export->title = g_strdup (title);
  export->file = g_object_ref (file);
  for (guint i = 0; self->report != NULL && i < self->report->sections->len; i++)
    {
      DbaChart *chart = ((DbaReportSection *) self->report->sections->pdata[i])->chart;

      g_ptr_array_add (export->pictures, chart != NULL ? new_picture (widget, chart) : NULL);
    }

  dba_job_start (slot, &job, widget, export);
}
