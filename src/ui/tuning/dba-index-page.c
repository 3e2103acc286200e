#include "ui/tuning/dba-index-page-private.h"

#include "base/dba-json.h"
#include "ui/common/dba-widgets.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (DbaIndexPage, dba_index_page, GTK_TYPE_BOX)

typedef enum
{
  GOAL_SUGGEST = 1 << 0,
  GOAL_TRY = 1 << 1,
  GOAL_CREATE = 1 << 2,
} Goal;

typedef struct
{
  Goal goals;
  DbaGuard *guard;
  char *sql, *index;
  DbaIndexAdvice *suggested, *tried;
} Job;

/* The proposal for the texts as they are now, and its advice; or NULL. */
static const DbaIndexProposal *
find_proposal (DbaIndexPage *self, const DbaIndexAdvice **advice)
{
  const DbaIndexAdvice *known[] = { self->suggested, self->tried };

  *advice = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    {
      if (known[i] == NULL || g_strcmp0 (known[i]->sql, dba_sql_field_get_text (self->query)) != 0)
        continue;

      *advice = known[i];
      for (guint j = 0; j < known[i]->proposals->len; j++)
        {
          const DbaIndexProposal *proposal = known[i]->proposals->pdata[j];

          if (g_strcmp0 (proposal->statement, dba_sql_field_get_text (self->index)) == 0)
            return proposal;
        }
    }

  return NULL;
}

static void
show_plans (DbaIndexPage *self, DbaPlan *before, DbaPlan *after, gboolean is_built)
{
  if (self->shown[0] == before && self->shown[1] == after)
    return;

  self->shown[0] = before;
  self->shown[1] = after;
  gtk_stack_set_visible_child_name (self->plans, before != NULL ? "plans" : "none");
  if (after != NULL)
    dba_plan_view_set_plans (self->plan_view, before, is_built ? NULL : _ ("Now"), after,
                             is_built ? NULL : _ ("With the Index"));
  else
    dba_plan_view_set_plan (self->plan_view, before);
}

static void
show_effect (DbaIndexPage *self, const DbaIndexProposal *proposal)
{
  g_autofree char *effect = dba_index_proposal_dup_effect (proposal);
  g_autoptr (GString) text = g_string_new (effect);
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (self->guard));
  gboolean is_tried = proposal->evidence != DBA_EVIDENCE_NONE;

  g_string_append_printf (text, " %s", dba_evidence_get_description (proposal->evidence));
  if (proposal->evidence == DBA_EVIDENCE_ESTIMATE && engine->indexer->trial_hint != NULL)
    g_string_append_printf (text, " %s", _ (engine->indexer->trial_hint));
  g_string_append_c (text, '\n');
  for (guint i = 0; i < proposal->notes->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "\n", (char *) proposal->notes->pdata[i]);

  if (proposal->covered_by != NULL)
    dba_verdict_card_set (self->effect, "unsure", _ ("Already covered"), text->str);
  else if (proposal->helps)
    dba_verdict_card_set (self->effect, NULL, _ ("It should help"), text->str);
  else
    dba_verdict_card_set (self->effect, is_tried ? "unsure" : NULL,
                          is_tried ? _ ("Unlikely to help") : _ ("It can be built"), text->str);

  if (proposal->plan != NULL)
    dba_verdict_card_offer (self->effect, _ ("Compare Plans"), "index.show-plans");
}

static void
mark_suggestion (DbaIndexPage *self, const DbaIndexProposal *proposal)
{
  GtkListBoxRow *row = NULL;

  for (guint i = 0; (row = gtk_list_box_get_row_at_index (self->suggestions, i)) != NULL; i++)
    {
      GtkWidget *mark = g_object_get_data (G_OBJECT (row), "mark");
      gboolean is_chosen =
          proposal != NULL && g_object_get_data (G_OBJECT (row), "proposal") == proposal;

      if (mark != NULL)
        gtk_widget_set_opacity (mark, is_chosen);
      gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_SELECTED, is_chosen,
                                   -1);
    }
}

void
dba_index_page_update (DbaIndexPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const char *sql = dba_sql_field_get_text (self->query);
  gboolean is_idle = !dba_work_bar_get_busy (self->work);
  gboolean is_built = json_object_has_member (self->state, "built");
  gboolean can_try = is_idle && !is_built && dba_sql_field_get_text (self->index) != NULL;
  const DbaIndexAdvice *advice = NULL;
  const DbaIndexProposal *proposal = find_proposal (self, &advice);

  gtk_widget_action_set_enabled (widget, "index.suggest", is_idle && sql != NULL);
  gtk_widget_action_set_enabled (widget, "index.try", can_try);
  gtk_widget_action_set_enabled (widget, "index.create", can_try);
  gtk_widget_set_sensitive (self->form, is_idle);
  gtk_widget_set_visible (GTK_WIDGET (self->suggestions_group),
                          self->suggested != NULL && g_strcmp0 (self->suggested->sql, sql) == 0);
  mark_suggestion (self, proposal);

  if (proposal != NULL)
    show_effect (self, proposal);
  else
    dba_verdict_card_set (self->effect, NULL, NULL, NULL);
  if (!is_built)
    show_plans (self, advice ? advice->plan : NULL, proposal ? proposal->plan : NULL, FALSE);
}

static void
forget_outcome (DbaIndexPage *self)
{
  json_object_remove_member (self->state, "built");
  dba_verdict_card_set (self->outcome, NULL, NULL, NULL);
  dba_index_page_update (self);
}

static void
suggestion_activated_cb (DbaIndexPage *self, GtkListBoxRow *row)
{
  const DbaIndexProposal *proposal = g_object_get_data (G_OBJECT (row), "proposal");

  dba_sql_field_set_text (self->index, proposal->statement);
}

static GtkWidget *
add_row (DbaIndexPage *self, const char *title, const char *subtitle)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  g_object_set (row, "title", title, "subtitle", subtitle, NULL);
  gtk_list_box_append (self->suggestions, row);
  return row;
}

static void
add_suggestion (DbaIndexPage *self, const DbaIndexProposal *proposal)
{
  g_autofree char *title = dba_index_spec_dup_title (proposal->spec);
  g_autofree char *effect = dba_index_proposal_dup_effect (proposal);
  g_autofree char *saving =
      g_strdup_printf (_ ("−%.0f%%"), MIN (99, 100 - 100 * proposal->after / proposal->before));
  GtkWidget *row = add_row (self, title, effect);
  GtkWidget *mark = gtk_image_new_from_icon_name ("object-select-symbolic");
  GtkWidget *gain =
      g_object_new (GTK_TYPE_LABEL, "label", saving, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (gain, "index-gain");
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), mark);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), gain);
  g_object_set_data (G_OBJECT (row), "mark", mark);
  g_object_set_data (G_OBJECT (row), "proposal", (gpointer) proposal);
}

/* Takes @advice, which may be NULL. */
static void
set_suggestions (DbaIndexPage *self, DbaIndexAdvice *advice)
{
  dba_widget_empty (self->suggestions);
  g_clear_pointer (&self->suggested, dba_index_advice_free);
  self->suggested = advice;

  for (guint i = 0; advice != NULL && i < advice->proposals->len; i++)
    add_suggestion (self, advice->proposals->pdata[i]);
  if (advice != NULL && advice->proposals->len == 0)
    add_row (self, _ ("No index would clearly help"),
             _ ("The query may have the indexes that it needs, or may need most of the rows."));
}

static void
scroll_to_outcome (DbaIndexPage *self)
{
  gtk_stack_set_visible_child_name (self->views, "advice");
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

void
dba_index_page_report (DbaIndexPage *self, const char *title, const GError *error)
{
  dba_verdict_card_set_error (self->outcome, title, error);
  scroll_to_outcome (self);
}

static DbaPlan *
load_plan (JsonObject *built, const char *member)
{
  JsonObject *object = dba_json_get_object (built, member);

  return object != NULL ? dba_plan_from_json (object, NULL) : NULL;
}

void
dba_index_page_show_built (DbaIndexPage *self)
{
  JsonObject *built = dba_json_get_object (self->state, "built");
  g_autoptr (DbaPlan) before = load_plan (built, "before");
  g_autoptr (DbaPlan) after = load_plan (built, "after");
  const char *verdict = dba_json_get_string (built, "verdict");
  g_autofree char *text = g_strdup_printf (_ ("The index “%s” was built. %s"),
                                           dba_json_get_string (built, "name") ?: "",
                                           dba_json_get_string (built, "figures") ?: "");

  dba_verdict_card_set (self->outcome, verdict ? dba_json_get_string (built, "pace") : "same",
                        verdict ?: _ ("Index built"), text);
  if (before != NULL)
    dba_verdict_card_offer (self->outcome, _ ("Compare Plans"), "index.show-plans");

  show_plans (self, before, after, TRUE);
  set_suggestions (self, NULL);
  g_clear_pointer (&self->tried, dba_index_advice_free);
  scroll_to_outcome (self);
  dba_index_page_update (self);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_object_unref (job->guard);
  g_free (job->sql);
  g_free (job->index);
  g_clear_pointer (&job->suggested, dba_index_advice_free);
  g_clear_pointer (&job->tried, dba_index_advice_free);
  g_free (job);
}

static void
run_job (gpointer data, GCancellable *cancellable, GError **error)
{
  Job *job = data;
  DbaIndexRequest request = { job->sql, .by_person = TRUE };

  if (job->goals & GOAL_SUGGEST)
    job->suggested = dba_guard_advise_index (job->guard, &request, cancellable, error);

  request.index = job->index;
  if (job->goals & GOAL_TRY && *error == NULL)
    job->tried = dba_guard_advise_index (job->guard, &request, cancellable, error);
}

static void
finish_job (gpointer page, gpointer data, const GError *error)
{
  DbaIndexPage *self = page;
  Job *job = data;
  const DbaIndexAdvice *newest = job->goals & GOAL_TRY ? job->tried : job->suggested;
  const DbaIndexProposal *proposal =
      newest != NULL && newest->proposals->len > 0 ? newest->proposals->pdata[0] : NULL;

  if (job->suggested != NULL)
    set_suggestions (self, g_steal_pointer (&job->suggested));
  if (job->tried != NULL)
    {
      g_clear_pointer (&self->tried, dba_index_advice_free);
      self->tried = g_steal_pointer (&job->tried);
    }
  if (proposal != NULL)
    dba_sql_field_set_text (self->index, proposal->statement);

  dba_index_page_update (self);
  if (error != NULL)
    dba_index_page_report (
        self, job->goals & GOAL_TRY ? _ ("Could not try the index") : _ ("Could not find an index"),
        error);
  else if (job->goals & GOAL_CREATE)
    dba_index_page_confirm (self, proposal);
}

static void
start_job (DbaIndexPage *self, Goal goals)
{
  static const DbaWork work = { run_job, finish_job, job_free };
  Job job = { goals, g_object_ref (self->guard), g_strdup (dba_sql_field_get_text (self->query)),
              g_strdup (dba_sql_field_get_text (self->index)) };

  forget_outcome (self);
  dba_work_bar_start (self->work,
                      goals & GOAL_SUGGEST ? _ ("Trying indexes…") : _ ("Trying the index…"), &work,
                      self, g_memdup2 (&job, sizeof job));
}

static void
advise_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  start_job (DBA_INDEX_PAGE (widget), g_str_equal (action, "index.try") ? GOAL_TRY : GOAL_SUGGEST);
}

/* Follows the guard only while the page says that it is read-only. */
static void
policy_changed_cb (DbaIndexPage *self)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);

  if (!policy->allow_writes)
    return;

  g_signal_handlers_disconnect_by_func (self->guard, policy_changed_cb, self);
  dba_verdict_card_set (self->outcome, NULL, NULL, NULL);
}

/* It is tried afresh, so that the question is about the database as it is now. */
static void
create_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  DbaIndexPage *self = DBA_INDEX_PAGE (widget);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);

  if (policy->allow_writes)
    {
      start_job (self, GOAL_TRY | GOAL_CREATE);
      return;
    }

  dba_verdict_card_set (self->outcome, "unsure", _ ("This connection is read-only"),
                        _ ("Allow writes to create the index here, or copy the statement."));
  dba_verdict_card_offer (self->outcome, _ ("Safety Settings"), "win.show-safety");
  scroll_to_outcome (self);
  g_signal_handlers_disconnect_by_func (self->guard, policy_changed_cb, self);
  g_signal_connect_object (self->guard, "changed", G_CALLBACK (policy_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
show_plans_action (GtkWidget *widget, const char *action, GVariant *unused)
{
  gtk_stack_set_visible_child_name (DBA_INDEX_PAGE (widget)->views, "plans");
}

static void
dba_index_page_finalize (GObject *object)
{
  DbaIndexPage *self = DBA_INDEX_PAGE (object);

  g_clear_object (&self->guard);
  g_clear_pointer (&self->state, json_object_unref);
  g_clear_pointer (&self->suggested, dba_index_advice_free);
  g_clear_pointer (&self->tried, dba_index_advice_free);

  G_OBJECT_CLASS (dba_index_page_parent_class)->finalize (object);
}

static void
dba_index_page_class_init (DbaIndexPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_index_page_finalize;

  g_type_ensure (DBA_TYPE_PLAN_VIEW);
  g_type_ensure (DBA_TYPE_SQL_FIELD);
  g_type_ensure (DBA_TYPE_VERDICT_CARD);
  g_type_ensure (DBA_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/tuning/dba-index-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, work);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, views);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, form);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, outcome);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, query);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, suggestions_group);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, suggestions);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, index);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, effect);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, plans);
  gtk_widget_class_bind_template_child (widget_class, DbaIndexPage, plan_view);
  gtk_widget_class_bind_template_callback (widget_class, forget_outcome);
  gtk_widget_class_bind_template_callback (widget_class, suggestion_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, dba_index_page_update);
  gtk_widget_class_bind_template_callback (widget_class, dba_index_page_show_progress);
  gtk_widget_class_install_action (widget_class, "index.suggest", NULL, advise_action);
  gtk_widget_class_install_action (widget_class, "index.try", NULL, advise_action);
  gtk_widget_class_install_action (widget_class, "index.create", NULL, create_action);
  gtk_widget_class_install_action (widget_class, "index.show-plans", NULL, show_plans_action);
}

static void
dba_index_page_init (DbaIndexPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
dba_index_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaIndexPage *self = g_object_new (DBA_TYPE_INDEX_PAGE, NULL);
  Goal goals = 0;

  self->guard = g_object_ref (guard);
  self->state = json_object_ref (state);
  dba_sql_field_bind (self->query, guard, state, "sql", _ ("Slow Query"));
  dba_sql_field_bind (self->index, guard, state, "index", _ ("Index Statement"));
  goals = (dba_sql_field_get_text (self->query) != NULL ? GOAL_SUGGEST : 0)
          | (dba_sql_field_get_text (self->index) != NULL ? GOAL_TRY : 0);

  if (dba_json_get_object (state, "built") != NULL)
    dba_index_page_show_built (self);
  else if (goals != 0)
    start_job (self, goals);
  else
    forget_outcome (self);

  return GTK_WIDGET (self);
}
