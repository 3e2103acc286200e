/* What the result view says about its rows and its selection. */

#include "ui/grid/dba-result-view-private.h"

#include "ui/common/dba-wording.h"

#include <glib/gi18n.h>

#define SEPARATOR " · "
#define SHOWN_DIGITS 40

static void
append_count (GString *text, DbaResultView *self, DbaResultState state)
{
  gulong n_rows = dba_result_get_n_rows (self->source);
  gulong n_shown = dba_result_get_n_rows (dba_grid_get_result (self->grid));

  if (dba_arrangement_is_filtering (self->applied))
    g_string_printf (text, ngettext ("%'lu of %'lu row", "%'lu of %'lu rows", n_rows), n_shown,
                     n_rows);
  else if (state == DBA_RESULT_TRUNCATED)
    g_string_printf (text, ngettext ("First %'lu row", "First %'lu rows", n_rows), n_rows);
  else
    g_string_printf (text, ngettext ("%'lu row", "%'lu rows", n_rows), n_rows);
}

static void
append_outcome (GString *text, DbaResultView *self, DbaResultState state)
{
  g_autofree char *duration = dba_wording_duration (dba_result_get_elapsed_us (self->source));

  g_string_append (text, SEPARATOR);
  if (state == DBA_RESULT_LOADING)
    g_string_append (text, _ ("loading…"));
  else if (state == DBA_RESULT_STOPPED)
    g_string_append (text, _ ("stopped early"));
  else
    g_string_append (text, duration);

  if (dba_result_get_cost (self->source) != NULL)
    g_string_append_printf (text, SEPARATOR "%s", dba_result_get_cost (self->source));
}

static void
update_notice (DbaResultView *self, DbaResultState state)
{
  gulong n_rows = self->n_arranged;
  g_autofree char *text =
      g_strdup_printf (dba_arrangement_is_filtering (self->wanted)
                           ? ngettext ("Only the %'lu row loaded is searched",
                                       "Only the %'lu rows loaded are searched", n_rows)
                           : ngettext ("Only the %'lu row loaded is sorted",
                                       "Only the %'lu rows loaded are sorted", n_rows),
                       n_rows);

  gtk_label_set_text (self->notice, text);
  gtk_widget_set_visible (GTK_WIDGET (self->notice),
                          state != DBA_RESULT_COMPLETE && !dba_arrangement_is_empty (self->wanted));
}

static void
update_empty (DbaResultView *self, DbaResultState state)
{
  gboolean any_loaded = dba_result_get_n_rows (self->source) > 0;
  gboolean any_shown = dba_result_get_n_rows (dba_grid_get_result (self->grid)) > 0;

  gtk_label_set_text (self->empty, any_loaded ? _ ("No Matching Rows") : _ ("No Rows"));
  gtk_widget_set_visible (GTK_WIDGET (self->empty),
                          !any_shown && state != DBA_RESULT_LOADING && self->arranging == NULL);
}

void
dba_result_view_update_status (DbaResultView *self)
{
  DbaResultState state = dba_result_get_state (self->source);
  DbaGridColumns *columns = dba_grid_get_columns (self->grid);
  guint n_hidden = columns->n_all - columns->n_shown;
  guint load_all = g_signal_lookup ("load-all", DBA_TYPE_RESULT_VIEW);
  g_autoptr (GString) text = g_string_new (NULL);

  if (columns->n_all > 0)
    {
      append_count (text, self, state);
      append_outcome (text, self, state);
    }
  if (n_hidden > 0)
    {
      g_string_append (text, SEPARATOR);
      g_string_append_printf (text, ngettext ("%u column hidden", "%u columns hidden", n_hidden),
                              n_hidden);
    }

  gtk_inscription_set_text (self->status, self->summary ?: text->str);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->status), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  self->summary ?: text->str, -1);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->summary);
  gtk_widget_set_visible (self->load_all,
                          state == DBA_RESULT_TRUNCATED && self->summary == NULL
                              && g_signal_has_handler_pending (self, load_all, 0, FALSE));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "result.unsort", self->wanted->sort->len > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "result.loaded-only",
                                 state == DBA_RESULT_TRUNCATED && self->origin != NULL);
  update_notice (self, state);
  update_empty (self, state);
}

typedef struct
{
  DbaSlice *slice;
  DbaSum sum;
  guint64 n_values;
} Summing;

static void
summing_free (gpointer data)
{
  dba_slice_free (((Summing *) data)->slice);
  g_free (data);
}

static gboolean
summing_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Summing *work = data;

  return dba_slice_summarize (work->slice, &work->sum, &work->n_values, cancellable, error);
}

static void
set_summary (DbaResultView *self, const char *summary)
{
  g_free (self->summary);
  self->summary = g_strdup (summary);
  dba_result_view_update_status (self);
}

static void
append_figure (GString *text, const char *format, const char *figure)
{
  g_autofree char *rounded = NULL;

  if (figure == NULL)
    return;

  /* Such as a sum of 1e300 and 1, which would fill the window. */
  if (strlen (figure) > SHOWN_DIGITS)
    rounded = g_strdup_printf ("≈%.15g", g_ascii_strtod (figure, NULL));

  g_string_append (text, SEPARATOR);
  g_string_append_printf (text, format, rounded != NULL ? rounded : figure);
}

static void
summing_done (gpointer widget, gpointer data)
{
  Summing *work = data;
  g_autofree char *total = dba_sum_dup_total (&work->sum);
  g_autofree char *mean = dba_sum_dup_mean (&work->sum);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("Count %'lu"), (gulong) work->n_values);
  append_figure (text, _ ("Sum %s"), total);
  append_figure (text, _ ("Mean %s"), mean);
  set_summary (widget, text->str);
}

static const DbaJobType summing_job = { summing_run, summing_done, .free_data = summing_free };

/* Under this many rows the new figures come within a frame or two, and a placeholder would blink.
 */
#define INSTANT_ROWS 5000

void
dba_result_view_summarize (DbaResultView *self)
{
  g_autoptr (DbaSlice) slice = dba_grid_dup_selection (self->grid);
  guint64 n_rows = dba_slice_get_n_rows (slice);
  Summing *work = NULL;

  dba_job_abandon (&self->summing);
  if (n_rows * slice->columns->len <= 1)
    {
      set_summary (self, NULL);
      return;
    }

  if (n_rows > INSTANT_ROWS)
    set_summary (self, _ ("Counting…"));

  work = g_new0 (Summing, 1);
  work->slice = g_steal_pointer (&slice);
  dba_job_start (&self->summing, &summing_job, self, work);
}
