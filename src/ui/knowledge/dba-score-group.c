#include "ui/knowledge/dba-score-group.h"

#include "agent/dba-score.h"
#include "base/dba-error.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-widgets.h"
#include "ui/common/dba-wording.h"
#include "ui/knowledge/dba-knowledge-widgets.h"

#include <glib/gi18n.h>

#define POLL_MS 250
#define MAX_MISSES 50

/* One run, shared by its thread and the widget. */
typedef struct
{
  DbaCore *core;
  DbaGuard *guard;
  GPtrArray *questions; /* of DbaQuestion */
  GError *error;        /* for the widget once the job is done */

  GMutex lock; /* for the rest */
  DbaScore score;
  GPtrArray *trials; /* of DbaTrial, one for each question so far */
  char *model;       /* its title, once that is known */
} Sitting;

struct _DbaScoreGroup
{
  AdwPreferencesGroup parent_instance;

  AdwActionRow *row;
  GtkWidget *start_button, *stop_button, *model_button;
  GtkProgressBar *progress;
  GtkLabel *problem;
  GtkListBox *misses;

  DbaCore *core;
  DbaGuard *guard;
  GPtrArray *examples;
  Sitting *sitting; /* the latest, or NULL */
  DbaJob *job;
  guint poll_id;
  gint64 start;
  guint n_seen, n_misses; /* of its trials */
};

G_DEFINE_FINAL_TYPE (DbaScoreGroup, dba_score_group, ADW_TYPE_PREFERENCES_GROUP)

static void
sitting_clear (gpointer data)
{
  Sitting *self = data;

  g_object_unref (self->core);
  g_object_unref (self->guard);
  g_ptr_array_unref (self->questions);
  g_clear_error (&self->error);
  g_mutex_clear (&self->lock);
  g_ptr_array_unref (self->trials);
  g_free (self->model);
}

static void
sitting_unref (gpointer self)
{
  g_rc_box_release_full (self, sitting_clear);
}

static void
publish (Sitting *self, const DbaScore *score, DbaTrial *trial, DbaModel *model)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const DbaModelConfig *config = dba_model_get_config (model);

  self->score = *score;
  g_ptr_array_add (self->trials, trial);
  self->model = self->model ?: dba_model_dup_title (config->name, config->model);
}

/* However it ends, what it got through is shown, so the job itself never fails. */
static gboolean
sit (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **unused)
{
  Sitting *self = data;
  g_autoptr (DbaModel) model =
      dba_core_open_model (self->core, NULL, NULL, cancellable, &self->error);
  DbaCandidate candidate = { model };
  DbaScore score = { 0 };

  if (model == NULL)
    return TRUE;

  dba_model_set_greedy (model);
  dba_core_get_limits (self->core, &candidate.limits);
  for (guint i = 0; self->error == NULL && i < self->questions->len; i++)
    {
      DbaTrial *trial = dba_score_take (&score, &candidate, self->guard, self->questions->pdata[i],
                                        cancellable, &self->error);

      if (trial == NULL)
        break;
      publish (self, &score, trial, model);
      dba_score_check_replies (&score, self->questions->len, trial, &self->error);
    }

  return TRUE;
}

static void
add_miss (DbaScoreGroup *self, const DbaQuestion *question, const DbaTrial *trial)
{
  static const char *const verdicts[] = {
    [DBA_OUTCOME_WRONG] = N_ ("Its rows differ from the example’s"),
    [DBA_OUTCOME_NO_ROWS] = N_ ("It got no rows"),
    [DBA_OUTCOME_NO_REPLY] = N_ ("It did not reply"),
    [DBA_OUTCOME_UNSCORED] = N_ ("Not scored, as the example’s own SQL failed"),
  };
  g_autofree char *verdict =
      g_strjoin (". ", _ (verdicts[trial->outcome]),
                 trial->outcome != DBA_OUTCOME_WRONG ? trial->problem : NULL, NULL);
  GtkBox *labels = NULL;
  GtkWidget *row = dba_knowledge_row_new (question->text, &labels);

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), FALSE);
  gtk_box_append (labels, dba_knowledge_label_new (question->text, 2, "title"));
  gtk_box_append (labels, dba_knowledge_label_new (verdict, 2, "caption warning"));
  if (trial->sql != NULL)
    {
      gtk_box_append (labels, dba_knowledge_label_new (trial->sql, 2, "subtitle monospace"));
      dba_knowledge_row_add_button (row, "dba-code-symbolic", _ ("Open the Model’s SQL"),
                                    "win.open-sql",
                                    g_variant_new_take_string (g_utf8_make_valid (trial->sql, -1)));
    }
  gtk_list_box_append (self->misses, row);
  gtk_widget_set_visible (GTK_WIDGET (self->misses), TRUE);
}

static char *
describe_score (const DbaScore *score, guint n_questions, gboolean running)
{
  guint percent = (200 * score->n_right + score->n_scored) / MAX (2 * score->n_scored, 1);

  if (running)
    return g_strdup_printf (_ ("Question %u of %u · %u right so far"),
                            MIN (score->n_taken + 1, n_questions), n_questions, score->n_right);
  if (score->n_taken < n_questions)
    return g_strdup_printf (_ ("%u of %u right · stopped with %u to go"), score->n_right,
                            score->n_scored, n_questions - score->n_taken);

  return g_strdup_printf (_ ("%u of %u right (%u%%)"), score->n_right, score->n_scored, percent);
}

static void
show_sitting (DbaScoreGroup *self)
{
  Sitting *sitting = self->sitting;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&sitting->lock);
  guint n_questions = sitting->questions->len;
  g_autofree char *title = describe_score (&sitting->score, n_questions, self->job != NULL);
  g_autofree char *time = dba_wording_duration (g_get_monotonic_time () - self->start);
  g_autofree char *usage = dba_wording_usage (&sitting->score.usage);
  g_autofree char *subtitle =
      sitting->trials->len == 0
          ? g_markup_escape_text (time, -1)
          : g_markup_printf_escaped ("%s · %s · %s", sitting->model, usage, time);

  g_object_set (self->row, "title", title, "subtitle", subtitle, NULL);
  gtk_progress_bar_set_fraction (self->progress, (double) sitting->trials->len / n_questions);
  for (; self->n_seen < sitting->trials->len; self->n_seen++)
    {
      const DbaTrial *trial = sitting->trials->pdata[self->n_seen];

      if (trial->outcome != DBA_OUTCOME_RIGHT && self->n_misses++ < MAX_MISSES)
        add_miss (self, sitting->questions->pdata[self->n_seen], trial);
    }
}

static void
update (DbaScoreGroup *self)
{
  guint n_examples = self->examples->len;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%'u example", "%'u examples", n_examples), n_examples);

  if (self->sitting == NULL)
    g_object_set (self->row, "title", _ ("Not Scored Yet"), "subtitle",
                  n_examples > 0 ? count : _ ("It takes at least one example"), NULL);
  gtk_widget_set_visible (self->start_button, self->job == NULL);
  gtk_widget_set_visible (self->stop_button, self->job != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->progress), self->job != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "score.start", n_examples > 0);
}

static gboolean
poll_cb (gpointer self)
{
  show_sitting (self);
  return G_SOURCE_CONTINUE;
}

static void
show_problem (DbaScoreGroup *self, const GError *error)
{
  gboolean shown = error != NULL && !dba_error_is_cancelled (error);

  g_object_set (self->problem, "label", shown ? error->message : "", "visible", shown, NULL);
  gtk_widget_set_visible (self->model_button,
                          g_error_matches (error, DBA_ERROR, DBA_ERROR_NO_MODEL));
}

static void
sat (gpointer widget, gpointer data)
{
  DbaScoreGroup *self = widget;
  gboolean had_focus = gtk_widget_is_focus (self->stop_button);

  g_clear_handle_id (&self->poll_id, g_source_remove);
  show_sitting (self);
  show_problem (self, self->sitting->error);
  if (self->n_seen == 0)
    g_clear_pointer (&self->sitting, sitting_unref);
  update (self);
  if (had_focus)
    gtk_widget_grab_focus (self->start_button);
}

static void
start_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const DbaJobType type = { sit, sat, NULL, sitting_unref };
  DbaScoreGroup *self = DBA_SCORE_GROUP (widget);

  g_clear_pointer (&self->sitting, sitting_unref);
  self->sitting = g_rc_box_new0 (Sitting);
  self->sitting->core = g_object_ref (self->core);
  self->sitting->guard = g_object_ref (self->guard);
  self->sitting->questions = dba_questions_from_examples (self->examples);
  self->sitting->trials = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_trial_free);
  g_mutex_init (&self->sitting->lock);

  dba_widget_empty (self->misses);
  gtk_widget_set_visible (GTK_WIDGET (self->misses), FALSE);
  self->n_seen = self->n_misses = 0;
  self->start = g_get_monotonic_time ();

  dba_job_start (&self->job, &type, self, g_rc_box_acquire (self->sitting));
  self->poll_id = self->poll_id ?: g_timeout_add (POLL_MS, poll_cb, self);
  show_problem (self, NULL);
  show_sitting (self);
  update (self);
  gtk_widget_grab_focus (self->stop_button);
}

static void
stop_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (DBA_SCORE_GROUP (widget)->job != NULL)
    dba_job_cancel (DBA_SCORE_GROUP (widget)->job);
}

static void
dba_score_group_dispose (GObject *object)
{
  DbaScoreGroup *self = DBA_SCORE_GROUP (object);

  dba_job_abandon (&self->job);
  g_clear_handle_id (&self->poll_id, g_source_remove);
  g_clear_pointer (&self->sitting, sitting_unref);
  g_clear_pointer (&self->examples, g_ptr_array_unref);
  g_clear_object (&self->guard);
  g_clear_object (&self->core);

  G_OBJECT_CLASS (dba_score_group_parent_class)->dispose (object);
}

static void
dba_score_group_class_init (DbaScoreGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_score_group_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/knowledge/dba-score-group.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, row);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, start_button);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, stop_button);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, model_button);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, progress);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, problem);
  gtk_widget_class_bind_template_child (widget_class, DbaScoreGroup, misses);
  gtk_widget_class_install_action (widget_class, "score.start", NULL, start_action);
  gtk_widget_class_install_action (widget_class, "score.stop", NULL, stop_action);
}

static void
dba_score_group_init (DbaScoreGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaScoreGroup *
dba_score_group_new (DbaCore *core, DbaGuard *guard)
{
  DbaScoreGroup *self = g_object_new (DBA_TYPE_SCORE_GROUP, NULL);

  self->core = g_object_ref (core);
  self->guard = g_object_ref (guard);
  return self;
}

void
dba_score_group_set_examples (DbaScoreGroup *self, GPtrArray *examples)
{
  g_ptr_array_ref (examples);
  g_clear_pointer (&self->examples, g_ptr_array_unref);
  self->examples = examples;
  update (self);
}
