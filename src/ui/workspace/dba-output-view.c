#include "ui/workspace/dba-output-view.h"

#include "base/dba-error.h"
#include "ui/chart/dba-chart-view.h"
#include "ui/common/dba-status-page.h"
#include "ui/grid/dba-result-view.h"
#include "ui/workspace/dba-query-structure.h"
#include "ui/workspace/dba-run-log.h"

#include <glib/gi18n.h>

/* A quick statement replaces the last rows without a flash of progress in between. */
#define PROGRESS_INTERVAL_MS 250

struct _DbaOutputView
{
  AdwBin parent_instance;

  GtkWidget *error_box;
  GtkLabel *error_message;
  GtkLabel *error_detail;
  GtkButton *remedy;
  GtkStack *stack;
  GtkStack *rows_stack;
  AdwStatusPage *status;
  AdwBin *chart_bin;
  GtkStackPage *chart_page;
  AdwBin *plan_bin;
  GtkStackPage *plan_page;
  AdwBin *structure_bin;
  GtkStackPage *structure_page;
  AdwBin *log_bin;
  GtkStackPage *log_page;
  DbaResultView *grid; /* made with the first rows */

  DbaRun *run;
  DbaOutcome *shown; /* the one of the run's that is in the grid */
  JsonObject *wishes;
  gboolean chart_is_stale;
  const char *fix_action; /* set for an editor; a table page fills in its own structure */
  gint64 started;
  guint progress_id;
};

G_DEFINE_FINAL_TYPE (DbaOutputView, dba_output_view, ADW_TYPE_BIN)

enum
{
  PROP_STACK = 1,
  PROP_BUSY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint finished_signal;
static guint statement_chosen_signal;

static gboolean
is_showing (DbaOutputView *self, const char *page)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->stack), page) == 0;
}

static void
update_chart (DbaOutputView *self)
{
  if (!self->chart_is_stale || self->shown == NULL || !is_showing (self, "chart"))
    return;

  if (adw_bin_get_child (self->chart_bin) == NULL)
    adw_bin_set_child (self->chart_bin, dba_chart_view_new (TRUE));
  dba_chart_view_set_result (DBA_CHART_VIEW (adw_bin_get_child (self->chart_bin)),
                             self->shown->rows, self->wishes);
  self->chart_is_stale = FALSE;
}

static void
update_structure (DbaOutputView *self)
{
  const DbaRunRequest *request = self->run != NULL ? dba_run_get_request (self->run) : NULL;

  if (self->fix_action != NULL && request != NULL && request->guard != NULL
      && is_showing (self, "structure") && adw_bin_get_child (self->structure_bin) == NULL)
    adw_bin_set_child (
        self->structure_bin,
        dba_query_structure_new (request->guard, request->script->statements[request->first].sql));
}

/* A page is made only once it is looked at. */
static void
fill_page (DbaOutputView *self)
{
  update_chart (self);
  update_structure (self);
}

static void
load_all_cb (DbaOutputView *self)
{
  DbaRunRequest request;

  /* The old rows stay on show while a new run starts. */
  if (self->shown == NULL)
    return;

  request = *dba_run_get_request (self->run);
  request.first = self->shown->index;
  request.count = 1;
  request.max_rows = 0;
  request.untimed = TRUE;
  request.history = NULL;
  if (request.guard != NULL)
    dba_output_view_start (self, &request);
}

static void
show_rows (DbaOutputView *self, DbaOutcome *outcome)
{
  const DbaRunRequest *request = dba_run_get_request (self->run);
  gboolean repeatable = request->script->statements[outcome->index].risk == DBA_RISK_NONE;

  if (self->grid == NULL)
    {
      self->grid = DBA_RESULT_VIEW (dba_result_view_new ());
      g_signal_connect_object (self->grid, "load-all", G_CALLBACK (load_all_cb), self,
                               G_CONNECT_SWAPPED);
      gtk_stack_add_child (self->rows_stack, GTK_WIDGET (self->grid));
    }

  self->shown = outcome;
  self->chart_is_stale = TRUE;
  dba_result_view_set_result (self->grid, outcome->rows, request->guard,
                              repeatable ? &outcome->statement : NULL);
  gtk_stack_set_visible_child (self->rows_stack, GTK_WIDGET (self->grid));
  gtk_stack_page_set_visible (self->chart_page, TRUE);
  update_chart (self);
}

static void
show_status (DbaOutputView *self, const char *icon, const char *title, const char *description)
{
  dba_status_page_set (self->status, icon, title, description);
  gtk_stack_set_visible_child (self->rows_stack, GTK_WIDGET (self->status));
  if (is_showing (self, "chart"))
    gtk_stack_set_visible_child_name (self->stack, "rows");
}

static void
offer_remedy (DbaOutputView *self, const GError *error)
{
  const char *action = "output.retry";
  const char *label = _ ("Try Again");

  if (g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED))
    {
      action = "win.show-safety";
      label = _ ("Safety Settings…");
    }
  else if (g_error_matches (error, DBA_ERROR, DBA_ERROR_QUERY) && self->fix_action != NULL)
    {
      action = self->fix_action;
      label = _ ("Fix with Agent");
    }
  else if (!dba_run_can_repeat (self->run))
    action = NULL;
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    {
      action = "output.retry-untimed";
      label = _ ("Run Without Time Limit");
    }

  gtk_button_set_label (self->remedy, label);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->remedy), action);
  gtk_widget_set_visible (GTK_WIDGET (self->remedy), action != NULL);
}

static void
start_line (GString *text)
{
  if (text->len > 0)
    g_string_append_c (text, '\n');
}

static void
show_error (DbaOutputView *self, const DbaOutcome *failure)
{
  const DbaRunRequest *request = dba_run_get_request (self->run);
  g_autofree char *message = g_utf8_make_valid (failure->error->message, -1);
  g_autofree char *hint = g_utf8_make_valid (dba_error_get_hint (failure->error) ?: "", -1);
  g_autoptr (GString) detail = g_string_new (hint);

  if (g_error_matches (failure->error, DBA_ERROR, DBA_ERROR_QUERY)
      && strstr (failure->statement.sql, "\u00A0") != NULL)
    {
      start_line (detail);
      g_string_append (detail, _ ("The statement has no-break spaces, which SQL does not take for "
                                  "spaces. They are marked in the editor."));
    }
  if (request->count > 1)
    {
      start_line (detail);
      g_string_append_printf (detail, _ ("The script stopped at statement %u of %u, on line %d."),
                              failure->index - request->first + 1, request->count,
                              request->script->statements[failure->index].start.line + 1);
    }

  gtk_label_set_text (self->error_message, message);
  gtk_label_set_text (self->error_detail, detail->str);
  gtk_widget_set_visible (GTK_WIDGET (self->error_detail), detail->len > 0);
  offer_remedy (self, failure->error);
  gtk_widget_set_visible (self->error_box, TRUE);
}

static void
show_ending (DbaOutputView *self)
{
  DbaOutcome *failure = dba_run_get_failure (self->run);
  gboolean stopped = failure != NULL && dba_error_is_cancelled (failure->error);
  g_autofree char *summary = NULL;

  if (failure != NULL && !stopped)
    show_error (self, failure);

  if (self->shown != NULL)
    return;

  summary = dba_run_log_summarize (self->run);
  if (failure == NULL)
    show_status (self, "emblem-ok-symbolic", _ ("Done"), summary);
  else if (stopped)
    show_status (self, "process-stop-symbolic", _ ("Stopped"), summary);
  else
    show_status (self, NULL, "", NULL);

  gtk_stack_page_set_visible (self->chart_page, FALSE);
  if (failure != NULL && gtk_stack_page_get_visible (self->log_page))
    gtk_stack_set_visible_child_name (self->stack, "log");
}

static gboolean
progress_cb (gpointer data)
{
  DbaOutputView *self = data;
  guint count = dba_run_get_request (self->run)->count;
  guint n_ended = g_list_model_get_n_items (dba_run_get_outcomes (self->run));
  int seconds = (g_get_monotonic_time () - self->started) / G_USEC_PER_SEC;
  g_autofree char *text = NULL;

  if (count > 1)
    text = g_strdup_printf (_ ("Statement %u of %u · %d s"), n_ended + 1, count, seconds);
  else
    text = g_strdup_printf (_ ("%d s"), seconds);

  if (self->shown == NULL)
    show_status (self, "content-loading-symbolic", _ ("Running…"), text);

  return G_SOURCE_CONTINUE;
}

static void
run_changed_cb (DbaOutputView *self)
{
  DbaOutcome *latest = dba_run_get_latest_rows (self->run);

  if (latest != NULL && latest != self->shown)
    show_rows (self, latest);

  if (dba_run_is_running (self->run))
    return;

  g_signal_handlers_disconnect_by_data (self->run, self);
  g_clear_handle_id (&self->progress_id, g_source_remove);
  show_ending (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
  g_signal_emit (self, finished_signal, 0);
}

static void
log_activate_cb (DbaOutputView *self, guint position)
{
  g_autoptr (DbaOutcome) outcome =
      g_list_model_get_item (dba_run_get_outcomes (self->run), position);

  if (outcome->rows != NULL)
    {
      show_rows (self, outcome);
      gtk_stack_set_visible_child_name (self->stack, "rows");
    }
  g_signal_emit (self, statement_chosen_signal, 0, outcome->index);
}

static void
update_log (DbaOutputView *self)
{
  gboolean is_script = dba_run_get_request (self->run)->count > 1;
  GtkWidget *log = is_script ? dba_run_log_new (self->run) : NULL;

  if (is_script)
    g_signal_connect_object (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (log)), "activate",
                             G_CALLBACK (log_activate_cb), self, G_CONNECT_SWAPPED);
  if (is_showing (self, "log") || is_showing (self, "plan")
      || (self->fix_action != NULL && is_showing (self, "structure")))
    gtk_stack_set_visible_child_name (self->stack, "rows");
  adw_bin_set_child (self->log_bin, log);
  gtk_stack_page_set_visible (self->log_page, is_script);

  /* A script's log takes the place of a statement's structure. */
  if (self->fix_action != NULL)
    {
      adw_bin_set_child (self->structure_bin, NULL);
      gtk_stack_page_set_visible (self->structure_page, !is_script);
    }
}

static void
drop_run (DbaOutputView *self)
{
  if (self->run != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->run, self);
      dba_run_stop (self->run);
    }

  self->shown = NULL;
  g_clear_handle_id (&self->progress_id, g_source_remove);
  g_clear_pointer (&self->wishes, json_object_unref);
  g_clear_object (&self->run);
}

/* Takes @run. */
static void
set_run (DbaOutputView *self, DbaRun *run)
{
  drop_run (self);
  self->run = run;
  gtk_widget_set_visible (self->error_box, FALSE);
  update_log (self);
}

static void
retry_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaOutputView *self = DBA_OUTPUT_VIEW (widget);
  DbaRunRequest request;

  if (self->run == NULL || !dba_run_can_repeat (self->run))
    return;

  request = *dba_run_get_request (self->run);
  request.untimed |= g_str_equal (action, "output.retry-untimed");
  dba_output_view_start (self, &request);
}

static void
dba_output_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DbaOutputView *self = DBA_OUTPUT_VIEW (object);

  if (id == PROP_STACK)
    g_value_set_object (value, self->stack);
  else
    g_value_set_boolean (value, dba_output_view_get_busy (self));
}

static void
dba_output_view_dispose (GObject *object)
{
  drop_run (DBA_OUTPUT_VIEW (object));

  G_OBJECT_CLASS (dba_output_view_parent_class)->dispose (object);
}

static void
dba_output_view_class_init (DbaOutputViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = dba_output_view_get_property;
  object_class->dispose = dba_output_view_dispose;

  properties[PROP_STACK] =
      g_param_spec_object ("stack", NULL, NULL, GTK_TYPE_STACK, G_PARAM_READABLE);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  finished_signal = g_signal_new ("finished", DBA_TYPE_OUTPUT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
  statement_chosen_signal =
      g_signal_new ("statement-chosen", DBA_TYPE_OUTPUT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_install_action (widget_class, "output.retry", NULL, retry_cb);
  gtk_widget_class_install_action (widget_class, "output.retry-untimed", NULL, retry_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/workspace/dba-output-view.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, error_box);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, error_message);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, error_detail);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, remedy);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, rows_stack);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, status);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, chart_bin);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, chart_page);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, plan_bin);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, plan_page);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, structure_bin);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, structure_page);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, log_bin);
  gtk_widget_class_bind_template_child (widget_class, DbaOutputView, log_page);
  gtk_widget_class_bind_template_callback (widget_class, fill_page);
}

static void
dba_output_view_init (DbaOutputView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkStack *
dba_output_view_get_stack (DbaOutputView *self)
{
  return self->stack;
}

DbaRun *
dba_output_view_get_run (DbaOutputView *self)
{
  return self->run;
}

gboolean
dba_output_view_get_busy (DbaOutputView *self)
{
  return self->run != NULL && dba_run_is_running (self->run);
}

void
dba_output_view_start (DbaOutputView *self, const DbaRunRequest *request)
{
  set_run (self, dba_run_start (request));
  g_signal_connect_object (self->run, "changed", G_CALLBACK (run_changed_cb), self,
                           G_CONNECT_SWAPPED);
  self->started = g_get_monotonic_time ();
  self->progress_id = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

void
dba_output_view_stop (DbaOutputView *self)
{
  if (self->run != NULL)
    dba_run_stop (self->run);
}

void
dba_output_view_show_rows (DbaOutputView *self, const DbaRunRequest *request, DbaResult *rows,
                           JsonObject *chart)
{
  set_run (self, dba_run_new_finished (request, rows));
  self->wishes = chart != NULL ? json_object_ref (chart) : NULL;
  run_changed_cb (self);
  gtk_stack_set_visible_child_name (self->stack, chart != NULL ? "chart" : "rows");
}

void
dba_output_view_select_cell (DbaOutputView *self, guint row, guint column)
{
  if (self->grid == NULL)
    return;

  gtk_stack_set_visible_child_name (self->stack, "rows");
  dba_result_view_select_cell (self->grid, row, column);
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

void
dba_output_view_invite (DbaOutputView *self, const char *fix_action)
{
  self->fix_action = g_intern_string (fix_action);
  gtk_stack_page_set_visible (self->structure_page, FALSE);
  gtk_stack_page_set_visible (self->chart_page, FALSE);
  show_status (self, "dba-table-symbolic", _ ("No Results Yet"),
               _ ("Press Ctrl+Enter to run the statement at the cursor"));
}

AdwBin *
dba_output_view_offer_plan (DbaOutputView *self)
{
  gtk_stack_page_set_visible (self->plan_page, TRUE);
  return self->plan_bin;
}

void
dba_output_view_show_plan (DbaOutputView *self)
{
  gtk_widget_set_visible (self->error_box, FALSE);
  gtk_stack_set_visible_child_name (self->stack, "plan");
}
