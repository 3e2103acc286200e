#include "ui/plan/dba-plan-page.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-index.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-tab-state.h"
#include "ui/common/dba-ui.h"
#include "ui/plan/dba-plan-job.h"
#include "ui/plan/dba-plan-view.h"

#include <glib/gi18n.h>

/* A quick plan replaces the last without a flash of progress in between. */
#define PROGRESS_INTERVAL_MS 250
#define MAX_STORED_BYTES 1000000

struct _DbaPlanPage
{
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *start_buttons;
  GtkButton *remedy;
  GtkWidget *data_button;
  GtkWidget *action_bar;
  DbaPlanView *view;
  GMenuModel *menu;

  DbaGuard *guard;
  JsonObject *state; /* NULL in an editor */
  char *sql;
  GHashTable *values;
  DbaPlan *plan;
  DbaPlan *previous;
  gboolean is_comparing;

  GCancellable *cancellable; /* while a job runs */
  gint64 started;
  guint progress_id;
};

G_DEFINE_FINAL_TYPE (DbaPlanPage, dba_plan_page, ADW_TYPE_BIN)

static GParamSpec *busy_property;
static guint changed_signal;

static gboolean
can_explain (DbaPlanPage *self)
{
  return self->state == NULL || (self->guard != NULL && self->sql != NULL);
}

static void
update_actions (DbaPlanPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean busy = dba_plan_page_get_busy (self);
  gboolean can_tune = self->guard != NULL && self->sql != NULL;

  gtk_widget_action_set_enabled (widget, "plan.explain", !busy && can_explain (self));
  gtk_widget_action_set_enabled (widget, "plan.analyze", !busy && can_explain (self));
  gtk_widget_action_set_enabled (widget, "plan.stop", busy);
  gtk_widget_action_set_enabled (
      widget, "plan.find-index",
      can_tune
          && dba_connection_get_engine (dba_guard_get_connection (self->guard))->indexer != NULL);
  gtk_widget_action_set_enabled (widget, "plan.check-rewrite", can_tune);
  gtk_widget_action_set_enabled (widget, "plan.compare-previous",
                                 self->previous != NULL && !self->is_comparing);
  gtk_widget_action_set_enabled (widget, "plan.end-comparison", self->is_comparing);
  gtk_widget_set_visible (self->action_bar, can_tune);
}

/* With a NULL @action, it offers to explain where it can. */
static void
show_status (DbaPlanPage *self, const char *icon, const char *title, const char *text,
             const char *label, const char *action)
{
  dba_status_page_set (self->status, icon, title, text);
  gtk_widget_set_visible (self->start_buttons, action == NULL && can_explain (self));
  gtk_widget_set_visible (GTK_WIDGET (self->remedy), action != NULL);
  gtk_widget_set_visible (self->data_button, FALSE);
  gtk_button_set_label (self->remedy, label ?: "");
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->remedy), action);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->status));
}

static void
invite (DbaPlanPage *self)
{
  if (can_explain (self))
    show_status (self, "dba-plan-symbolic", _ ("No Plan Yet"),
                 _ ("Explain shows how the statement would run. Analyze also runs it, to measure "
                    "where the time goes."),
                 NULL, NULL);
  else
    show_status (self, "dba-plan-symbolic", _ ("No Plan"), _ ("Open or paste it again"),
                 _ ("Open Plan…"), "win.open-plan");
}

/* A .json file is taken for a plan first, but may hold records. */
static void
offer_as_data (DbaPlanPage *self, GFile *file)
{
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;

  if (path == NULL || !g_regex_match_simple ("\\.json$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0)
      || !g_utf8_validate (path, -1, NULL))
    return;

  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->data_button), "s", path);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->data_button), "win.open-database");
  gtk_widget_set_visible (self->data_button, TRUE);
}

static void
show_failure (DbaPlanPage *self, const DbaPlanJob *job, const GError *error)
{
  g_autofree char *cause = dba_error_describe (error);
  gboolean timed_out = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);

  if (job->sql == NULL)
    show_status (self, "dialog-warning-symbolic", _ ("Cannot Open the Plan"), cause,
                 _ ("Open Another…"), "win.open-plan");
  else
    show_status (self, "dialog-warning-symbolic", _ ("Cannot Explain the Statement"), cause,
                 _ ("Analyze Without Time Limit"),
                 timed_out && job->analyze ? "plan.analyze-untimed" : NULL);

  offer_as_data (self, job->file);
}

static void
show_plans (DbaPlanPage *self, DbaPlan *before, const char *before_title, const char *after_title)
{
  self->is_comparing = before != NULL;
  dba_plan_view_set_plans (self->view, before, before_title, self->plan, after_title);
  gtk_stack_set_visible_child_name (self->stack, "plan");
  update_actions (self);
}

/* Jobs */

static gboolean
progress_cb (gpointer data)
{
  DbaPlanPage *self = data;
  g_autofree char *text = g_strdup_printf (
      _ ("%d s"), (int) ((g_get_monotonic_time () - self->started) / G_USEC_PER_SEC));

  show_status (self, "content-loading-symbolic", _ ("Getting the Plan…"), text, _ ("Stop"),
               "plan.stop");
  return G_SOURCE_CONTINUE;
}

static void
drop_job (DbaPlanPage *self)
{
  dba_cancel_and_clear (&self->cancellable);
  g_clear_handle_id (&self->progress_id, g_source_remove);
}

static void
notify_busy (DbaPlanPage *self)
{
  update_actions (self);
  g_object_notify_by_pspec (G_OBJECT (self), busy_property);
}

/* Takes what @job holds. */
static void
start_job (DbaPlanPage *self, DbaPlanJob job, GAsyncReadyCallback callback)
{
  drop_job (self);
  self->cancellable = g_cancellable_new ();
  self->started = g_get_monotonic_time ();
  self->progress_id = g_timeout_add (PROGRESS_INTERVAL_MS, progress_cb, self);
  dba_plan_job_start (g_memdup2 (&job, sizeof job), self, self->cancellable, callback);
  notify_busy (self);
}

/* Returns: the job, or NULL if it was stopped or another has taken its place. */
static DbaPlanJob *
finish_job (DbaPlanPage *self, GAsyncResult *result, GError **error)
{
  if (g_task_get_cancellable (G_TASK (result)) != self->cancellable)
    return NULL;

  g_task_propagate_pointer (G_TASK (result), error);
  drop_job (self);
  notify_busy (self);
  return g_task_get_task_data (G_TASK (result));
}

static void
keep (DbaPlanPage *self, DbaPlanJob *job)
{
  const char *const replaced[] = { "file", "text", "plan", "before" };

  for (gsize i = 0; i < G_N_ELEMENTS (replaced); i++)
    json_object_remove_member (self->state, replaced[i]);
  dba_json_set_string (self->state, "sql", job->sql);
  if (job->stored != NULL)
    json_object_set_object_member (self->state, "plan", g_steal_pointer (&job->stored));
  json_object_set_boolean_member (self->state, "explained", TRUE);
  g_signal_emit (self, changed_signal, 0);
}

/* A saved plan's statement is worth offering only on the engine that it is for. */
static void
adopt_statement (DbaPlanPage *self)
{
  if (self->sql == NULL && self->guard != NULL
      && g_strcmp0 (self->plan->engine,
                    dba_connection_get_engine (dba_guard_get_connection (self->guard))->id)
             == 0)
    self->sql = g_strdup (self->plan->sql);
}

static void
planned_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (source);
  g_autoptr (GError) error = NULL;
  DbaPlanJob *job = finish_job (self, result, &error);

  if (job == NULL)
    return;
  if (error != NULL)
    {
      show_failure (self, job, error);
      return;
    }

  /* Only what has proved to be a plan is stored: a clipboard may hold a password. */
  if (job->text != NULL && strlen (job->text) <= MAX_STORED_BYTES
      && !json_object_has_member (self->state, "plan"))
    {
      dba_json_set_string (self->state, "text", job->text);
      g_signal_emit (self, changed_signal, 0);
    }

  g_clear_pointer (&self->previous, dba_plan_unref);
  self->previous = job->before != NULL ? dba_plan_ref (job->before) : self->plan;
  self->plan = dba_plan_ref (job->plan);
  adopt_statement (self);
  show_plans (self, job->before, NULL, NULL);
  if (self->state != NULL && job->sql != NULL)
    keep (self, job);
}

static void
start_explaining (DbaPlanPage *self, gboolean analyze, gboolean untimed)
{
  DbaPlanJob job = { .guard = g_object_ref (self->guard),
                     .sql = g_strdup (self->sql),
                     .values = self->values != NULL ? g_hash_table_ref (self->values) : NULL,
                     .analyze = analyze,
                     .untimed = untimed };

  start_job (self, job, planned_cb);
}

/* Actions */

static void
explain_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (widget);
  gboolean analyze = !g_str_equal (action, "plan.explain");
  gboolean untimed = g_str_equal (action, "plan.analyze-untimed");

  if (self->state == NULL && !untimed)
    gtk_widget_activate_action (widget, analyze ? "query.analyze" : "query.plan", NULL);
  else if (self->guard != NULL && self->sql != NULL)
    start_explaining (self, analyze, untimed);
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (widget);

  drop_job (self);
  notify_busy (self);
  if (self->plan != NULL)
    gtk_stack_set_visible_child_name (self->stack, "plan");
  else
    invite (self);
}

/* The plan's statement has lost any EXPLAIN, but also the names of its parameters. */
static void
tune_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (widget);
  const char *sql = self->plan != NULL && self->values == NULL ? self->plan->sql : NULL;

  dba_plan_open_tuning (widget, sql ?: self->sql, g_str_equal (action, "plan.find-index"));
}

static void
other_loaded_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (source);
  g_autoptr (GError) error = NULL;
  DbaPlanJob *job = finish_job (self, result, &error);
  g_autofree char *name = job != NULL ? g_file_get_basename (job->file) : NULL;
  g_autofree char *title = g_filename_display_name (name ?: "");

  if (job == NULL)
    return;

  show_plans (self, job->plan, title, _ ("This Plan"));
  if (error != NULL)
    dba_ui_report (GTK_WIDGET (self), error);
}

static void
other_chosen_cb (GtkWidget *widget, GFile *file)
{
  start_job (DBA_PLAN_PAGE (widget), (DbaPlanJob){ g_object_ref (file) }, other_loaded_cb);
}

static void
compare_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (widget);
  g_autoptr (GtkFileFilter) filter = dba_plan_filter_new ();

  if (self->plan == NULL)
    return;

  if (g_str_equal (action, "plan.compare-file"))
    dba_ui_choose_file (widget, _ ("Compare with a Saved Plan"), filter, other_chosen_cb);
  else
    show_plans (self, g_str_equal (action, "plan.compare-previous") ? self->previous : NULL, NULL,
                NULL);
}

/* The widget */

static void
dba_plan_page_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, dba_plan_page_get_busy (DBA_PLAN_PAGE (object)));
}

/* A job keeps the page alive, so a closed tab's is stopped here and not in dispose. */
static void
dba_plan_page_unroot (GtkWidget *widget)
{
  drop_job (DBA_PLAN_PAGE (widget));

  GTK_WIDGET_CLASS (dba_plan_page_parent_class)->unroot (widget);
}

static void
dba_plan_page_finalize (GObject *object)
{
  DbaPlanPage *self = DBA_PLAN_PAGE (object);

  drop_job (self);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->state, json_object_unref);
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_clear_pointer (&self->previous, dba_plan_unref);
  g_free (self->sql);

  G_OBJECT_CLASS (dba_plan_page_parent_class)->finalize (object);
}

static const struct
{
  const char *name;
  GtkWidgetActionActivateFunc activate;
} actions[] = {
  { "plan.explain", explain_cb },          { "plan.analyze", explain_cb },
  { "plan.analyze-untimed", explain_cb },  { "plan.stop", stop_cb },
  { "plan.find-index", tune_cb },          { "plan.check-rewrite", tune_cb },
  { "plan.compare-previous", compare_cb }, { "plan.compare-file", compare_cb },
  { "plan.end-comparison", compare_cb },
};

static void
dba_plan_page_class_init (DbaPlanPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = dba_plan_page_get_property;
  object_class->finalize = dba_plan_page_finalize;
  widget_class->unroot = dba_plan_page_unroot;

  busy_property = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, busy_property);
  changed_signal = g_signal_new ("changed", DBA_TYPE_PLAN_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].activate);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "plan.stop", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F7, 0, "plan.explain", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F7, GDK_SHIFT_MASK, "plan.analyze",
                                       NULL);

  g_type_ensure (DBA_TYPE_PLAN_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/plan/dba-plan-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, status);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, data_button);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, start_buttons);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, remedy);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, action_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, view);
  gtk_widget_class_bind_template_child (widget_class, DbaPlanPage, menu);
}

static void
dba_plan_page_init (DbaPlanPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  dba_plan_view_add_menu (self->view, self->menu);
}

static char *
dup_member (JsonObject *state, const char *name)
{
  JsonObject *object = dba_json_get_object (state, name);

  return object != NULL ? dba_json_object_to_string (object) : NULL;
}

GtkWidget *
dba_plan_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaPlanPage *self = g_object_new (DBA_TYPE_PLAN_PAGE, NULL);
  const char *uri = dba_json_get_string (state, "file");
  const char *text = dba_json_get_string (state, "text") ?: dba_json_get_string (state, "pasted");
  DbaPlanJob job = {
    .file = uri != NULL ? g_file_new_for_uri (uri) : NULL,
    .text = dup_member (state, "plan") ?: g_strdup (text),
  };

  g_set_object (&self->guard, guard);
  self->state = json_object_ref (state);
  self->sql = g_strdup (dba_json_get_string (state, "sql"));
  json_object_remove_member (state, "pasted");
  if (job.text != NULL && strlen (job.text) > MAX_STORED_BYTES)
    {
      json_object_remove_member (state, "plan");
      json_object_set_boolean_member (state, "explained", TRUE);
    }

  if (job.file != NULL || job.text != NULL)
    {
      job.before_text = dup_member (state, "before");
      start_job (self, job, planned_cb);
    }
  else if (can_explain (self) && !dba_json_get_boolean (state, "explained", FALSE))
    {
      json_object_set_boolean_member (state, "explained", TRUE);
      start_explaining (self, dba_json_get_boolean (state, "analyze", FALSE), FALSE);
    }
  else
    invite (self);

  update_actions (self);
  return GTK_WIDGET (self);
}

GtkWidget *
dba_plan_page_new_for_editor (DbaGuard *guard)
{
  DbaPlanPage *self = g_object_new (DBA_TYPE_PLAN_PAGE, NULL);

  g_set_object (&self->guard, guard);
  invite (self);
  update_actions (self);
  return GTK_WIDGET (self);
}

void
dba_plan_page_explain (DbaPlanPage *self, const char *sql, GHashTable *values, gboolean analyze)
{
  g_return_if_fail (self->guard != NULL);

  g_free (self->sql);
  self->sql = g_strdup (sql);
  g_clear_pointer (&self->values, g_hash_table_unref);
  if (values != NULL && g_hash_table_size (values) > 0)
    self->values = g_hash_table_ref (values);
  start_explaining (self, analyze, FALSE);
}

gboolean
dba_plan_page_get_busy (DbaPlanPage *self)
{
  return self->cancellable != NULL;
}

GtkFileFilter *
dba_plan_filter_new (void)
{
  GtkFileFilter *filter = gtk_file_filter_new ();

  gtk_file_filter_set_name (filter, _ ("Query Plans"));
  gtk_file_filter_add_suffix (filter, "json");
  gtk_file_filter_add_mime_type (filter, "text/plain");
  return filter;
}

static JsonObject *
new_rewrite_state (const char *sql)
{
  JsonObject *state = dba_tab_state_new_unique ("rewrite", _ ("Rewrite"));

  dba_json_set_string (state, "sql", sql);
  return state;
}

void
dba_plan_open_tuning (GtkWidget *widget, const char *sql, gboolean for_index)
{
  g_autoptr (JsonObject) state =
      for_index ? dba_index_tab_state_new (sql, NULL, NULL) : new_rewrite_state (sql);

  dba_tab_state_open (state, widget);
}
