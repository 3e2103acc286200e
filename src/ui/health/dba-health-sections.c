/* What each check saw, or why it could not look. */

#include "ui/health/dba-health-rows.h"

#include "ui/common/dba-ui.h"
#include "ui/grid/dba-result-view.h"

#include <glib/gi18n.h>

#define MAX_PREVIEW_ROWS 10
#define TABLE_HEIGHT 380

typedef struct
{
  const DbaHealthSection *section;
  DbaGuard *guard;
} Subject;

static void
build_record (GtkWidget *box, gconstpointer data)
{
  DbaResult *rows = ((const Subject *) data)->section->rows;
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  const DbaCell *cells = dba_row_reader_get (reader, 0);

  gtk_box_set_spacing (GTK_BOX (box), 8);
  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    if (cells[i].kind != DBA_KIND_NULL)
      {
        const char *column = dba_result_get_columns (rows)[i].name;
        g_autofree char *value = dba_cell_dup_text (&cells[i]);
        g_autofree char *text = dba_health_format_value (column, value);
        GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
        GtkWidget *name =
            g_object_new (GTK_TYPE_LABEL, "label", dba_health_get_figure_title (column), "xalign",
                          0.0, "wrap", TRUE, "hexpand", TRUE, NULL);
        GtkWidget *figure = gtk_label_new (text);

        gtk_widget_add_css_class (name, "dim-label");
        gtk_widget_add_css_class (figure, "health-figure");
        gtk_box_append (GTK_BOX (line), name);
        gtk_box_append (GTK_BOX (line), figure);
        gtk_box_append (GTK_BOX (box), line);
      }
}

static void
build_table (GtkWidget *box, gconstpointer data)
{
  const Subject *subject = data;
  DbaResult *rows = subject->section->rows;
  GtkWidget *view = NULL, *picker = NULL;

  if (dba_result_get_n_rows (rows) <= MAX_PREVIEW_ROWS)
    view = dba_result_preview_new (rows, MAX_PREVIEW_ROWS);
  else
    {
      view = dba_result_view_new ();
      dba_result_view_set_result (DBA_RESULT_VIEW (view), rows, NULL, NULL);
      gtk_widget_set_size_request (view, -1, TABLE_HEIGHT);
      gtk_widget_set_vexpand (view, FALSE);
    }

  gtk_widget_remove_css_class (box, "health-details");
  gtk_widget_set_overflow (box, GTK_OVERFLOW_HIDDEN);
  gtk_box_set_spacing (GTK_BOX (box), 0);
  gtk_box_append (GTK_BOX (box), view);
  if (subject->section->is_about_statements
      && (picker = dba_health_statement_picker_new (rows, subject->guard)) != NULL)
    gtk_box_append (GTK_BOX (box), picker);
}

static GtkWidget *
new_icon (const DbaHealthReport *report, const DbaHealthSection *section)
{
  static const char *const looks[][2] = {
    [DBA_SECTION_COMPLETE] = { "object-select-symbolic", N_ ("Checked") },
    [DBA_SECTION_PARTIAL] = { "view-conceal-symbolic", N_ ("Checked in part") },
    [DBA_SECTION_UNAVAILABLE] = { "action-unavailable-symbolic", N_ ("Not checked") },
    [DBA_SECTION_SKIPPED] = { "system-search-symbolic", N_ ("Left for a deep scan") },
  };
  GtkWidget *icon = gtk_image_new_from_icon_name (looks[section->status][0]);

  dba_ui_set_label (icon, _ (looks[section->status][1]));
  gtk_widget_add_css_class (icon, "dim-label");

  /* A tick would read as a pass. The gravest finding comes first. */
  for (guint i = 0; i < report->findings->len; i++)
    {
      const DbaHealthFinding *finding = report->findings->pdata[i];

      if (g_str_equal (finding->section, section->id))
        {
          dba_health_mark (GTK_IMAGE (icon), finding->severity);
          dba_ui_set_label (icon, _ ("Has findings"));
          break;
        }
    }

  return icon;
}

static GtkWidget *
new_row (const DbaHealthReport *report, const DbaHealthSection *section, DbaGuard *guard)
{
  guint n_rows = section->rows != NULL ? dba_result_get_n_rows (section->rows) : 0;
  g_autoptr (GString) subtitle = g_string_new (NULL);
  DbaDetailsFunc build = section->is_record ? build_record : build_table;
  Subject *subject = g_memdup2 (&(Subject){ section, guard }, sizeof (Subject));
  GtkWidget *row = NULL;

  if (section->rows != NULL && n_rows == 0)
    g_string_append (subtitle, _ ("Nothing to list"));
  else if (section->rows != NULL && !section->is_record)
    g_string_printf (subtitle, ngettext ("%'u row", "%'u rows", n_rows), n_rows);
  if (section->note != NULL)
    g_string_append_printf (subtitle, "%s%s", subtitle->len > 0 ? " · " : "", section->note);

  row = dba_health_row_new (new_icon (report, section), section->title, subtitle->str,
                            n_rows > 0 ? build : NULL, subject);
  g_object_set_data_full (G_OBJECT (row), "subject", subject, g_free);
  return row;
}

GtkWidget *
dba_health_sections_new (const DbaHealthReport *report, DbaGuard *guard)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkListBox *ran = dba_health_add_list (box, _ ("Checks"));
  GtkListBox *others = NULL;

  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaHealthSection *section = report->sections->pdata[i];

      if (section->rows == NULL && others == NULL)
        others = dba_health_add_list (box, _ ("Not Checked"));
      gtk_list_box_append (section->rows != NULL ? ran : others, new_row (report, section, guard));
    }

  return box;
}
