#include "ui/document/dba-document-row.h"

#include "base/dba-excerpt.h"
#include "ui/chart/dba-chart-view.h"
#include "ui/chart/dba-plot.h"
#include "ui/common/dba-wording.h"
#include "ui/grid/dba-result-view.h"
#include "ui/markdown/dba-block-view.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

/* A result of up to WHOLE_ROWS is shown whole, and a longer one by its first FIRST_ROWS. */
#define WHOLE_ROWS 12
#define FIRST_ROWS 6
#define ROW_HEIGHT 28
#define FRAME_HEIGHT 80
#define MAX_SQL_CHARS 3000

struct _DbaDocumentRow
{
  GObject parent_instance;

  DbaBlock *block;
  DbaReport *report;
  const DbaReportSection *section;
};

G_DEFINE_FINAL_TYPE (DbaDocumentRow, dba_document_row, G_TYPE_OBJECT)

static void
dba_document_row_finalize (GObject *object)
{
  DbaDocumentRow *self = DBA_DOCUMENT_ROW (object);

  g_clear_pointer (&self->block, dba_block_unref);
  g_clear_pointer (&self->report, dba_report_unref);

  G_OBJECT_CLASS (dba_document_row_parent_class)->finalize (object);
}

static void
dba_document_row_class_init (DbaDocumentRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_document_row_finalize;
}

static void
dba_document_row_init (DbaDocumentRow *self)
{
}

DbaDocumentRow *
dba_document_row_new_block (DbaBlock *block)
{
  DbaDocumentRow *self = g_object_new (DBA_TYPE_DOCUMENT_ROW, NULL);

  self->block = dba_block_ref (block);
  return self;
}

DbaDocumentRow *
dba_document_row_new_result (DbaReport *report, guint index)
{
  DbaDocumentRow *self = g_object_new (DBA_TYPE_DOCUMENT_ROW, NULL);

  self->report = dba_report_ref (report);
  self->section = report->sections->pdata[index];
  return self;
}

static guint
count_shown_rows (const DbaReportSection *section)
{
  guint64 n_rows = dba_result_get_n_rows (section->reading->rows);

  return n_rows <= WHOLE_ROWS ? n_rows : FIRST_ROWS;
}

static GtkWidget *
add (GtkWidget *box, GtkWidget *child, const char *css_class)
{
  if (css_class != NULL)
    gtk_widget_add_css_class (child, css_class);
  gtk_box_append (GTK_BOX (box), child);

  return child;
}

static void
show_sql_cb (GtkToggleButton *button, DbaDocumentRow *self)
{
  GtkWidget *card = gtk_widget_get_parent (gtk_widget_get_parent (GTK_WIDGET (button)));
  g_autofree char *shown = dba_excerpt (self->section->sql, MAX_SQL_CHARS);

  if (gtk_toggle_button_get_active (button))
    add (card, dba_code_label_new (shown, "sql"), "statement");
  else
    gtk_box_remove (GTK_BOX (card), gtk_widget_get_last_child (card));
}

static GtkWidget *
new_footer (DbaDocumentRow *self)
{
  const DbaReportSection *section = self->section;
  GtkWidget *footer = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gboolean whole = count_shown_rows (section) == dba_result_get_n_rows (section->reading->rows);
  g_autofree char *rows = dba_wording_rows (section->reading->rows);
  /* Translators: a count such as "37 rows", and how many of them are in view. */
  g_autofree char *some = g_strdup_printf (_ ("%s, %d shown"), rows, FIRST_ROWS);
  GtkWidget *count = g_object_new (GTK_TYPE_LABEL, "label", whole ? rows : some, "hexpand", TRUE,
                                   "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *toggle = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("SQL"), "has-frame", FALSE,
                                    "tooltip-text", _ ("Show the Statement"), NULL);

  gtk_widget_add_css_class (add (footer, count, "caption"), "dim-label");
  g_signal_connect_object (add (footer, toggle, "caption"), "toggled", G_CALLBACK (show_sql_cb),
                           self, 0);
  add (footer, dba_open_sql_button_new (section->sql), NULL);
  add (footer,
       dba_action_button_new ("dba-table-symbolic", _ ("Show All Rows"), "win.run-sql",
                              g_variant_new_string (section->sql)),
       NULL);

  return footer;
}

static GtkWidget *
new_result (DbaDocumentRow *self)
{
  const DbaReportSection *section = self->section;
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (card, "result");
  gtk_widget_set_overflow (card, GTK_OVERFLOW_HIDDEN);
  if (section->chart != NULL)
    {
      GtkWidget *chart = add (card, dba_chart_view_new (FALSE), "picture");
      g_autoptr (JsonObject) wishes = dba_chart_dup_wishes (section->chart);

      gtk_widget_set_size_request (chart, -1, dba_plot_get_natural_height (section->chart));
      dba_chart_view_set_result (DBA_CHART_VIEW (chart), section->reading->rows, wishes);
    }
  if (count_shown_rows (section) > 0)
    add (card, dba_result_preview_new (section->reading->rows, count_shown_rows (section)), "rows");
  add (card, new_footer (self), "footer");

  return card;
}

/* A listing's label has its own. */
static void
set_attributes (GtkWidget *widget, PangoAttrList *attributes)
{
  if (GTK_IS_LABEL (widget) && gtk_label_get_attributes (GTK_LABEL (widget)) == NULL)
    gtk_label_set_attributes (GTK_LABEL (widget), attributes);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    set_attributes (child, attributes);
}

/* Such as the counts under a table's name: a paragraph that is in italics throughout. */
static gboolean
is_byline (const DbaBlock *block)
{
  return block->kind == DBA_BLOCK_PARAGRAPH && g_str_has_prefix (block->text, "<i>")
         && g_strcmp0 (strstr (block->text, "</i>"), "</i>") == 0;
}

static GtkWidget *
new_block (DbaBlock *block)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autofree char *level = g_strdup_printf ("level-%u", block->level);
  GtkWidget *view = dba_block_view_new (block);

  /* Where most words are names, a tint behind each is noise. 0 would mean "inherit". */
  pango_attr_list_insert (attributes, pango_attr_background_alpha_new (1));
  if (block->kind == DBA_BLOCK_HEADING)
    gtk_widget_add_css_class (view, level);
  if (is_byline (block))
    {
      gtk_widget_add_css_class (view, "byline");
      pango_attr_list_insert (attributes, pango_attr_style_new (PANGO_STYLE_NORMAL));
    }
  set_attributes (view, attributes);

  return view;
}

static GtkWidget *
build (gpointer item)
{
  DbaDocumentRow *self = item;

  return self->block != NULL ? new_block (self->block) : new_result (self);
}

static int
guess_height (gpointer item)
{
  DbaDocumentRow *self = item;
  const DbaReportSection *section = self->section;

  if (self->block != NULL)
    return dba_block_guess_height (self->block);

  return FRAME_HEIGHT + ROW_HEIGHT * count_shown_rows (section)
         + (section->chart != NULL ? dba_plot_get_natural_height (section->chart) : 0);
}

const DbaRowFactory dba_document_row_factory = { build, guess_height };
