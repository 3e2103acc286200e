#include "ui/grid/dba-stats-page.h"

#include "table/dba-column-stats.h"
#include "ui/common/dba-job-bar.h"
#include "ui/common/dba-widgets.h"

#include <glib/gi18n.h>

#define VALUE_CHARS 80
#define HISTOGRAM_HEIGHT 64

typedef struct
{
  DbaResult *result;
  guint column;
  DbaResultState state; /* when it was asked for */
  DbaColumnStats *stats;
} Survey;

struct _DbaStatsPage
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *subtitle;
  DbaJobBar *job_bar;
  GtkWidget *body;
  GtkWidget *histogram_section;
  GtkBox *histogram;
  GtkLabel *low;
  GtkLabel *high;
  GtkBox *figures;
  GtkWidget *top_section;
  GtkBox *top;

  Survey shown;
  DbaJob *surveying;
};

G_DEFINE_FINAL_TYPE (DbaStatsPage, dba_stats_page, ADW_TYPE_BIN)

static void
survey_free (gpointer data)
{
  Survey *survey = data;

  g_object_unref (survey->result);
  g_clear_pointer (&survey->stats, dba_column_stats_free);
  g_free (survey);
}

static gboolean
survey_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Survey *survey = data;

  survey->stats =
      dba_column_stats_new (survey->result, survey->column, progress, cancellable, error);
  return survey->stats != NULL;
}

static char *
word (const DbaCell *cell)
{
  GString *text = g_string_new (NULL);

  dba_grid_word_cell (cell, VALUE_CHARS, text);
  return g_string_free (text, FALSE);
}

/* Whichever of the two is the database's own text may be cut short, and the other is dimmed. */
static void
add_line (GtkBox *box, const char *left, const char *right, gboolean value_at_left)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *start = gtk_label_new (left);
  GtkWidget *end = gtk_label_new (right);
  GtkWidget *value = value_at_left ? start : end;

  g_object_set (value, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, "xalign",
                value_at_left ? 0.0 : 1.0, "tooltip-text", value_at_left ? left : right, NULL);
  gtk_widget_add_css_class (value_at_left ? end : start, "dim-label");
  gtk_widget_add_css_class (line, "numeric");

  gtk_box_append (GTK_BOX (line), start);
  gtk_box_append (GTK_BOX (line), end);
  gtk_box_append (box, line);
}

static char *
word_count (guint64 count, guint64 total)
{
  double percent = 100.0 * (double) count / (double) MAX (total, 1);

  if (count == 0)
    return g_strdup ("0");
  if (percent < 1)
    return g_strdup_printf (_ ("%'lu (<1%%)"), (gulong) count);

  return g_strdup_printf (_ ("%'lu (%.0f%%)"), (gulong) count,
                          count < total ? MIN (percent, 99) : percent);
}

static void
add_count (DbaStatsPage *self, const char *name, guint64 count, guint64 total)
{
  g_autofree char *text = word_count (count, total);

  add_line (self->figures, name, text, FALSE);
}

static void
add_value (DbaStatsPage *self, const char *name, const DbaCell *cell)
{
  g_autofree char *text = word (cell);

  if (cell->kind != DBA_KIND_NULL)
    add_line (self->figures, name, text, FALSE);
}

static void
show_figures (DbaStatsPage *self, const DbaColumnStats *stats)
{
  dba_widget_empty (self->figures);
  add_count (self, _ ("Distinct"), stats->n_distinct, stats->n_rows);
  add_count (self, _ ("NULL"), stats->n_nulls, stats->n_rows);
  if (stats->n_empty > 0)
    add_count (self, _ ("Empty"), stats->n_empty, stats->n_rows);

  add_value (self, _ ("Minimum"), &stats->least);
  if (stats->n_bins > 0)
    add_value (self, _ ("Median"), &stats->median);
  add_value (self, _ ("Maximum"), &stats->greatest);

  if (stats->sum != NULL)
    {
      add_line (self->figures, _ ("Mean"), stats->mean, FALSE);
      add_line (self->figures, _ ("Sum"), stats->sum, FALSE);
    }
}

static void
show_histogram (DbaStatsPage *self, const DbaColumnStats *stats)
{
  g_autofree char *low = word (&stats->first_binned);
  g_autofree char *high = word (&stats->last_binned);
  guint64 tallest = 1;

  dba_widget_empty (self->histogram);
  for (guint i = 0; i < stats->n_bins; i++)
    tallest = MAX (tallest, stats->bins[i]);

  for (guint i = 0; i < stats->n_bins; i++)
    {
      g_autofree char *count = word_count (stats->bins[i], stats->n_rows);
      GtkWidget *bar =
          g_object_new (ADW_TYPE_BIN, "valign", GTK_ALIGN_END, "tooltip-text", count, NULL);

      /* Rounded up, so that one outlier among a million still shows. */
      gtk_widget_set_size_request (bar, -1,
                                   (HISTOGRAM_HEIGHT * stats->bins[i] + tallest - 1) / tallest);
      gtk_box_append (self->histogram, bar);
    }

  gtk_label_set_text (self->low, low);
  gtk_label_set_text (self->high, high);
  gtk_widget_set_visible (self->histogram_section, stats->n_bins > 0);
}

static void
show_top (DbaStatsPage *self, const DbaColumnStats *stats)
{
  dba_widget_empty (self->top);
  for (guint i = 0; i < stats->n_top; i++)
    {
      g_autofree char *value = word (&stats->top[i].value);
      g_autofree char *count = word_count (stats->top[i].count, stats->n_rows);
      GtkWidget *share = gtk_progress_bar_new ();

      add_line (self->top, value, count, TRUE);
      gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (share),
                                     (double) stats->top[i].count / (double) stats->top[0].count);
      gtk_accessible_update_property (GTK_ACCESSIBLE (share), GTK_ACCESSIBLE_PROPERTY_LABEL, value,
                                      -1);
      gtk_box_append (self->top, share);
    }

  /* Where nothing repeats, no value is commoner than another. */
  gtk_widget_set_visible (self->top_section, stats->n_top > 0 && stats->top[0].count > 1);
}

static void
survey_done (gpointer widget, gpointer data)
{
  DbaStatsPage *self = widget;
  const Survey *survey = data;
  gulong n_rows = survey->stats->n_rows;
  g_autofree char *scope = g_strdup_printf (
      survey->state == DBA_RESULT_COMPLETE
          ? ngettext ("Over the %'lu row shown", "Over the %'lu rows shown", n_rows)
          : ngettext ("Over only the %'lu row loaded", "Over only the %'lu rows loaded", n_rows),
      n_rows);

  gtk_label_set_text (self->subtitle, scope);
  show_histogram (self, survey->stats);
  show_figures (self, survey->stats);
  show_top (self, survey->stats);
  gtk_widget_set_visible (self->body, TRUE);
}

static const DbaJobType survey_job = { survey_run, survey_done, .free_data = survey_free };

void
dba_stats_page_show (DbaStatsPage *self, DbaGrid *grid)
{
  DbaResult *result = dba_grid_get_result (grid);
  Survey next = { result, dba_grid_get_column (grid), dba_result_get_state (result) };
  g_autoptr (GString) name = g_string_new (NULL);

  if (result == self->shown.result && next.column == self->shown.column
      && next.state == self->shown.state)
    return;

  dba_job_abandon (&self->surveying);
  g_clear_object (&self->shown.result);
  gtk_widget_set_visible (self->body, FALSE);
  gtk_label_set_text (self->subtitle, "");

  if (next.column < dba_result_get_n_columns (result))
    {
      self->shown = next;
      g_object_ref (self->shown.result);
      g_object_ref (next.result);
      dba_job_start (&self->surveying, &survey_job, self, g_memdup2 (&next, sizeof next));
      dba_job_bar_watch (self->job_bar, &self->surveying, _ ("Counting…"));
      dba_grid_word_name (dba_result_get_columns (result)[next.column].name, name);
    }

  gtk_label_set_text (self->title, name->str);
}

static void
dba_stats_page_dispose (GObject *object)
{
  DbaStatsPage *self = DBA_STATS_PAGE (object);

  dba_job_abandon (&self->surveying);
  g_clear_object (&self->shown.result);

  G_OBJECT_CLASS (dba_stats_page_parent_class)->dispose (object);
}

static void
dba_stats_page_class_init (DbaStatsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_stats_page_dispose;

  g_type_ensure (DBA_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-stats-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, title);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, subtitle);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, job_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, body);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, histogram_section);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, histogram);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, low);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, high);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, figures);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, top_section);
  gtk_widget_class_bind_template_child (widget_class, DbaStatsPage, top);
}

static void
dba_stats_page_init (DbaStatsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
