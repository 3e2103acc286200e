#include "ui/workspace/dba-query-page-private.h"

#include "ui/common/dba-ui.h"
#include "ui/editor/dba-validation.h"
#include "ui/workspace/dba-page-switcher.h"
#include "ui/workspace/dba-query-prompts.h"

#include <glib/gi18n.h>

#define LINE_HEIGHT 22

gboolean
dba_query_page_is_busy (DbaQueryPage *self)
{
  return dba_output_view_get_busy (self->output)
         || (self->plan != NULL && dba_plan_page_get_busy (self->plan));
}

static DbaRunRequest
prepare_request (DbaQueryPage *self, DbaScript *script)
{
  DbaLimits limits;

  dba_core_get_limits (self->core, &limits);
  return (DbaRunRequest){
    .guard = self->guard, .script = script, .count = 1, .max_rows = limits.data_limit
  };
}

static GHashTable *
collect_values (DbaQueryPage *self, const DbaExcerpt *excerpt)
{
  g_auto (GStrv) names =
      dba_script_list_parameters (excerpt->script, excerpt->first, excerpt->count);

  return dba_parameter_bar_collect (self->parameters, (const char *const *) names);
}

static void
start_run (GtkWidget *widget, gpointer data)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);
  const DbaExcerpt *excerpt = data;
  g_autoptr (GHashTable) values = collect_values (self, excerpt);
  DbaRunRequest request = prepare_request (self, excerpt->script);

  /* A second press must not cancel, or repeat, a write that is under way. */
  if (values == NULL || dba_query_page_is_busy (self))
    return;

  request.first = excerpt->first;
  request.count = excerpt->count;
  request.values = values;
  request.history = self->core;
  self->run_revision = excerpt->revision;
  dba_sql_view_mark_error (self->view, 0, 0);
  dba_output_view_start (self->output, &request);
}

/* Returns: the statements that were read, and their page; NULL if there is nothing to act on. */
static DbaExcerpt *
finish_reading (GObject *view, GAsyncResult *result, DbaQueryPage **self)
{
  g_autoptr (DbaExcerpt) excerpt = dba_sql_view_read_finish (DBA_SQL_VIEW (view), result);

  *self = DBA_QUERY_PAGE (gtk_widget_get_ancestor (GTK_WIDGET (view), DBA_TYPE_QUERY_PAGE));
  if (excerpt == NULL || *self == NULL)
    return NULL;

  if ((*self)->guard == NULL)
    dba_ui_toast (GTK_WIDGET (view), _ ("Open a database first"));
  else if (excerpt->count == 0)
    dba_ui_toast (GTK_WIDGET (view), _ ("Write a statement first"));
  else
    return g_steal_pointer (&excerpt);

  return NULL;
}

static void
read_to_run_cb (GObject *view, GAsyncResult *result, gpointer unused)
{
  DbaQueryPage *self = NULL;
  g_autoptr (DbaExcerpt) excerpt = finish_reading (view, result, &self);
  g_autoptr (GHashTable) values = excerpt != NULL ? collect_values (self, excerpt) : NULL;
  g_autoptr (DbaPolicy) policy = NULL;
  g_autofree char *warning = NULL;
  g_autofree char *heading = NULL;

  if (values == NULL)
    return;

  /* On a read-only connection there is nothing to confirm: the guard refuses, and says why. */
  policy = dba_guard_dup_policy (self->guard);
  warning = policy->allow_writes ? dba_query_prompts_warn (excerpt) : NULL;
  if (warning == NULL)
    {
      start_run (GTK_WIDGET (self), excerpt);
      return;
    }

  heading = g_strdup_printf (_ ("Change “%s”?"), dba_guard_get_name (self->guard));
  dba_ui_confirm (GTK_WIDGET (self), heading, warning, _ ("_Run Anyway"), start_run,
                  g_steal_pointer (&excerpt), (GDestroyNotify) dba_excerpt_free);
}

static void
read_statements (DbaQueryPage *self, DbaExtent extent, GAsyncReadyCallback callback, gpointer data)
{
  /* Half of a file that is still being read could end in half a statement. */
  if (dba_query_page_is_busy (self) || dba_sql_document_is_loading (self->document))
    return;

  gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->view)));
  dba_sql_view_read_async (self->view, extent, callback, data);
}

static void
run_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  read_statements (DBA_QUERY_PAGE (widget),
                   g_str_equal (action, "query.run") ? DBA_EXTENT_CURRENT : DBA_EXTENT_ALL,
                   read_to_run_cb, NULL);
}

static void
read_to_validate_cb (GObject *view, GAsyncResult *result, gpointer unused)
{
  DbaQueryPage *self = NULL;
  DbaExcerpt *excerpt = finish_reading (view, result, &self);

  if (excerpt != NULL)
    dba_validation_start (self->view, self->guard, excerpt);
}

static void
validate_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_sql_view_read_async (DBA_QUERY_PAGE (widget)->view, DBA_EXTENT_CURRENT, read_to_validate_cb,
                           NULL);
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);

  dba_output_view_stop (self->output);
  if (self->plan != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self->plan), "plan.stop", NULL);
}

static void
end_transaction_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);
  const char *sql = g_str_equal (action, "query.commit") ? "COMMIT" : "ROLLBACK";
  g_autoptr (DbaScript) script =
      dba_script_new (dba_sql_view_get_dialect (self->view), sql, (DbaPlace){ 0 });
  DbaRunRequest request = prepare_request (self, script);

  request.history = self->core;
  self->run_revision = G_MAXUINT;
  dba_output_view_start (self->output, &request);
}

/* A database's tabs share one session, so the transaction may have been begun in another. */
static void
update_transaction_bar (DbaQueryPage *self)
{
  gboolean is_open = self->guard != NULL
                     && dba_connection_is_in_transaction (dba_guard_get_connection (self->guard));
  gboolean can_end = is_open && !dba_output_view_get_busy (self->output);

  gtk_widget_set_visible (self->transaction_bar, is_open);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.commit", can_end);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.roll-back", can_end);
}

static void
busy_cb (DbaQueryPage *self)
{
  gboolean busy = dba_query_page_is_busy (self);

  gtk_stack_set_visible_child (self->run_stack, busy ? self->stop_button : self->run_button);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.stop", busy);
  update_transaction_bar (self);
  g_object_notify (G_OBJECT (self), "busy");
}

static gboolean
is_output_current (DbaQueryPage *self)
{
  return dba_output_view_get_run (self->output) != NULL
         && self->run_revision == dba_sql_view_get_revision (self->view);
}

static void
finished_cb (DbaQueryPage *self)
{
  DbaRun *run = dba_output_view_get_run (self->output);
  DbaOutcome *failure = dba_run_get_failure (run);
  int start = 0, end = 0;

  if (failure != NULL && is_output_current (self)
      && dba_script_locate_error (dba_run_get_request (run)->script, failure->index, failure->error,
                                  &start, &end))
    dba_sql_view_mark_error (self->view, start, end);
}

static void
statement_chosen_cb (DbaQueryPage *self, guint index)
{
  DbaScript *script = dba_run_get_request (dba_output_view_get_run (self->output))->script;

  if (is_output_current (self))
    dba_sql_view_go_to (self->view, script->statements[index].start.offset);
}

/* Where the output is what was asked for, the text takes only the room that it needs. */
static int
measure_editor (DbaQueryPage *self)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->document);
  int n_lines = 0;
  GtkTextIter line;

  /* The editor may have no size yet, so a line is taken to wrap as in a pane of the usual width. */
  gtk_text_buffer_get_start_iter (buffer, &line);
  do
    n_lines += gtk_text_iter_get_chars_in_line (&line) / 50 + 1;
  while (n_lines * LINE_HEIGHT < DEFAULT_EDITOR_HEIGHT && gtk_text_iter_forward_line (&line));

  return MIN ((n_lines + 1) * LINE_HEIGHT, DEFAULT_EDITOR_HEIGHT);
}

static void
ensure_plan (DbaQueryPage *self)
{
  if (self->plan != NULL)
    return;

  self->plan = DBA_PLAN_PAGE (dba_plan_page_new_for_editor (self->guard));
  adw_bin_set_child (dba_output_view_offer_plan (self->output), GTK_WIDGET (self->plan));
  g_signal_connect_object (self->plan, "notify::busy", G_CALLBACK (busy_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
read_to_plan_cb (GObject *view, GAsyncResult *result, gpointer action)
{
  DbaQueryPage *self = NULL;
  g_autoptr (DbaExcerpt) excerpt = finish_reading (view, result, &self);
  g_autoptr (GHashTable) values = NULL;
  const char *sql = excerpt != NULL ? excerpt->script->statements[excerpt->first].sql : NULL;

  if (excerpt == NULL)
    return;

  if (excerpt->count > 1)
    dba_ui_toast (GTK_WIDGET (view), _ ("Select only one statement"));
  else if (g_str_equal (action, "query.check-rewrite"))
    dba_plan_open_tuning (GTK_WIDGET (self), sql, FALSE);
  else if ((values = collect_values (self, excerpt)) != NULL)
    {
      /* Unless the person has moved the divider. */
      if (gtk_paned_get_position (self->paned) == DEFAULT_EDITOR_HEIGHT)
        gtk_paned_set_position (
            self->paned,
            MIN (measure_editor (self) + (g_hash_table_size (values) > 0 ? 3 : 1) * LINE_HEIGHT,
                 DEFAULT_EDITOR_HEIGHT));
      ensure_plan (self);
      dba_output_view_show_plan (self->output);
      dba_plan_page_explain (self->plan, sql, values, g_str_equal (action, "query.analyze"));
    }
}

static void
plan_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  read_statements (DBA_QUERY_PAGE (widget), DBA_EXTENT_CURRENT, read_to_plan_cb,
                   (gpointer) g_intern_string (action));
}

static void
read_to_ask_cb (GObject *view, GAsyncResult *result, gpointer request)
{
  DbaQueryPage *self = NULL;
  g_autoptr (DbaExcerpt) excerpt = finish_reading (view, result, &self);
  g_autofree char *question = excerpt != NULL ? dba_query_prompts_ask (request, excerpt) : NULL;

  if (question != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.ask", "s", question);
}

static void
read_to_teach_cb (GObject *view, GAsyncResult *result, gpointer unused)
{
  DbaQueryPage *self = NULL;
  g_autoptr (DbaExcerpt) excerpt = finish_reading (view, result, &self);

  if (excerpt != NULL && excerpt->count > 1)
    dba_ui_toast (GTK_WIDGET (view), _ ("Select only one statement"));
  else if (excerpt != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.add-example", "s",
                                excerpt->script->statements[excerpt->first].sql);
}

static void
teach_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_sql_view_read_async (DBA_QUERY_PAGE (widget)->view, DBA_EXTENT_CURRENT, read_to_teach_cb,
                           NULL);
}

static void
ask_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaQueryPage *self = DBA_QUERY_PAGE (widget);
  DbaRun *run = dba_output_view_get_run (self->output);
  gboolean about_error = g_str_equal (action, "query.fix-error")
                         || (g_str_equal (action, "query.fix") && is_output_current (self));
  char *request = _ ("Find and fix what is wrong with this statement.");

  if (about_error && run != NULL && dba_run_get_failure (run) != NULL)
    {
      g_autofree char *question = dba_query_prompts_ask_to_fix (run);

      gtk_widget_activate_action (widget, "win.ask", "s", question);
      return;
    }

  if (g_str_equal (action, "query.explain"))
    request = _ ("Explain what this statement does, step by step.");
  else if (g_str_equal (action, "query.optimize"))
    request = _ ("Make this statement faster without changing its result, and name any index that "
                 "would help.");

  dba_sql_view_read_async (self->view, DBA_EXTENT_CURRENT, read_to_ask_cb, request);
}

static const struct
{
  const char *name;
  GtkWidgetActionActivateFunc func;
} actions[] = {
  { "query.run", run_cb },
  { "query.run-script", run_cb },
  { "query.validate", validate_cb },
  { "query.plan", plan_cb },
  { "query.analyze", plan_cb },
  { "query.check-rewrite", plan_cb },
  { "query.stop", stop_cb },
  { "query.explain", ask_cb },
  { "query.optimize", ask_cb },
  { "query.add-example", teach_cb },
  { "query.fix", ask_cb },
  { "query.fix-error", ask_cb },
  { "query.commit", end_transaction_cb },
  { "query.roll-back", end_transaction_cb },
};

void
dba_query_page_class_init_run (GtkWidgetClass *widget_class)
{
  g_type_ensure (DBA_TYPE_PAGE_SWITCHER);
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].func);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "query.stop", NULL);

  gtk_widget_class_bind_template_callback (widget_class, update_transaction_bar);
  gtk_widget_class_bind_template_callback (widget_class, busy_cb);
  gtk_widget_class_bind_template_callback (widget_class, finished_cb);
  gtk_widget_class_bind_template_callback (widget_class, statement_chosen_cb);
}

void
dba_query_page_init_run (DbaQueryPage *self)
{
  dba_output_view_invite (self->output, "query.fix-error");
  g_signal_connect_object (dba_output_view_offer_plan (self->output), "map",
                           G_CALLBACK (ensure_plan), self, G_CONNECT_SWAPPED);
  busy_cb (self);
}

void
dba_query_page_show_result (DbaQueryPage *self, const char *title, DbaToolResult *result)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->document);
  g_autofree char *sql = g_utf8_make_valid (result->sql ?: "", -1);
  g_autoptr (DbaScript) script =
      dba_script_new (dba_sql_view_get_dialect (self->view), sql, (DbaPlace){ 0 });
  DbaRunRequest request = prepare_request (self, script);
  GtkTextIter start;

  g_free (self->label);
  self->label = g_strdup (title);
  gtk_text_buffer_set_text (buffer, sql, -1);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
  self->run_revision = dba_sql_view_get_revision (self->view);
  self->is_agents = TRUE;

  gtk_paned_set_position (self->paned, measure_editor (self));

  if (result->rows != NULL && script->n_statements > 0)
    dba_output_view_show_rows (self->output, &request, result->rows, result->chart);
  else
    dba_output_view_invite (self->output, "query.fix-error");
}

void
dba_query_page_select_cell (DbaQueryPage *self, guint row, guint column)
{
  dba_output_view_select_cell (self->output, row, column);
}
