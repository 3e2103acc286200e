/* Create Index…: the question, the build and its progress. */

#include "ui/tuning/dba-index-page-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

/* Reference-counted, as a look at its progress may outlast it. */
struct _DbaBuildJob
{
  DbaGuard *guard;
  char *sql, *statement, *schema, *table;
  int stage;       /* atomic */
  JsonObject *tab; /* the outcome, as a tab's state */

  /* The engine's own report. A thread fills the second pair in while the first is shown. */
  gboolean is_polling;
  char *phase, *new_phase;
  double fraction, new_fraction;
};

static void
job_clear (gpointer data)
{
  DbaBuildJob *job = data;

  g_object_unref (job->guard);
  g_free (job->sql);
  g_free (job->statement);
  g_free (job->schema);
  g_free (job->table);
  g_free (job->phase);
  g_clear_pointer (&job->tab, json_object_unref);
}

static void
job_unref (gpointer job)
{
  g_rc_box_release_full (job, job_clear);
}

/* The person has agreed already, to this statement and no other. */
static gboolean
approve_cb (DbaApproval *approval, char **edited_sql, gpointer job, GCancellable *cancellable)
{
  return g_str_equal (approval->sql, ((DbaBuildJob *) job)->statement);
}

static void
run_job (gpointer data, GCancellable *cancellable, GError **error)
{
  DbaBuildJob *job = data;
  DbaIndexRequest request = { job->sql, job->statement, .by_person = TRUE,
                              .approver = &(DbaApprover){ approve_cb, job }, .stage = &job->stage };
  g_autoptr (DbaIndexOutcome) outcome =
      dba_guard_create_index (job->guard, &request, cancellable, error);

  if (outcome != NULL)
    job->tab = dba_index_tab_state_new (job->sql, job->statement, outcome);
}

static void
finish_job (gpointer page, gpointer data, const GError *error)
{
  DbaIndexPage *self = page;
  DbaBuildJob *job = data;

  self->building = NULL;
  if (error == NULL)
    {
      json_object_set_member (self->state, "built", json_object_dup_member (job->tab, "built"));
      dba_index_page_show_built (self);
    }
  else if (dba_error_is_cancelled (error))
    dba_verdict_card_set (self->outcome, NULL, _ ("Cancelled"),
                          _ ("The index was not built, and nothing of it is left."));
  else
    dba_index_page_report (self, _ ("The index was not built"), error);
}

static void
confirmed_cb (DbaIndexPage *self, const char *response, GObject *dialog)
{
  static const DbaWork work = { run_job, finish_job, job_unref };

  self->building = g_object_steal_data (dialog, "job");
  dba_work_bar_start (self->work, _ ("Checking the index…"), &work, self, self->building);
}

static AdwMessageDialog *
new_dialog (DbaIndexPage *self, const DbaIndexProposal *proposal)
{
  g_autoptr (GString) body = g_string_new (NULL);
  g_autofree char *effect = dba_index_proposal_dup_effect (proposal);
  AdwMessageDialog *dialog = g_object_new (ADW_TYPE_MESSAGE_DIALOG, NULL);
  GtkWidget *statement = dba_code_label_new (proposal->statement, "sql");

  if (proposal->evidence != DBA_EVIDENCE_NONE && !proposal->helps)
    g_string_append_printf (body, "%s ", effect);
  for (guint i = 0; i < proposal->notes->len; i++)
    g_string_append_printf (body, "%s ", (char *) proposal->notes->pdata[i]);
  if (dba_sql_field_get_text (self->query) != NULL)
    g_string_append (body, _ ("The query is run before and after, to time it."));

  gtk_widget_add_css_class (statement, "index-statement");
  gtk_label_set_max_width_chars (GTK_LABEL (statement), 44);
  adw_message_dialog_format_heading (dialog, _ ("Create an Index in “%s”?"),
                                     dba_guard_get_name (self->guard));
  adw_message_dialog_set_body (dialog, g_strchomp (body->str));
  adw_message_dialog_set_extra_child (dialog, statement);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "create", _ ("C_reate"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "create", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "cancel");
  return dialog;
}

void
dba_index_page_confirm (DbaIndexPage *self, const DbaIndexProposal *proposal)
{
  AdwMessageDialog *dialog = new_dialog (self, proposal);
  DbaBuildJob *job = g_rc_box_new0 (DbaBuildJob);

  *job = (DbaBuildJob){ g_object_ref (self->guard), g_strdup (dba_sql_field_get_text (self->query)),
                        g_strdup (proposal->statement), g_strdup (proposal->spec->schema),
                        g_strdup (proposal->spec->table) };
  g_object_set_data_full (G_OBJECT (dialog), "job", job, job_unref);
  g_signal_connect_object (dialog, "response::create", G_CALLBACK (confirmed_cb), self,
                           G_CONNECT_SWAPPED);
  dba_ui_present (GTK_WIDGET (self), GTK_WINDOW (dialog));
}

static void
poll_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaBuildJob *job = data;

  job->new_phase =
      dba_guard_read_index_progress (job->guard, job->schema, job->table, &job->new_fraction, NULL);
  g_task_return_boolean (task, TRUE);
}

static void
polled_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaBuildJob *job = data;

  g_free (job->phase);
  job->phase = g_steal_pointer (&job->new_phase);
  job->fraction = job->new_fraction;
  job->is_polling = FALSE;
  job_unref (job);
}

void
dba_index_page_show_progress (DbaIndexPage *self)
{
  static const char *const stages[] = {
    [DBA_INDEX_STAGE_CHECKING] = N_ ("Checking the index…"),
    [DBA_INDEX_STAGE_MEASURING_BEFORE] = N_ ("Timing the query without the index…"),
    [DBA_INDEX_STAGE_BUILDING] = N_ ("Building the index…"),
    [DBA_INDEX_STAGE_MEASURING_AFTER] = N_ ("Timing the query with the index…"),
  };
  DbaBuildJob *job = self->building;
  g_autofree char *text = NULL;
  int stage = 0;

  if (job == NULL)
    return;

  stage = g_atomic_int_get (&job->stage);
  if (stage == DBA_INDEX_STAGE_BUILDING && job->phase != NULL)
    text = g_strdup_printf (_ ("Building the index (%s)…"), job->phase);
  dba_work_bar_set_progress (self->work, text ?: _ (stages[stage]),
                             text != NULL && job->fraction > 0 ? job->fraction : -1);

  if (stage == DBA_INDEX_STAGE_BUILDING && !job->is_polling)
    {
      job->is_polling = TRUE;
      dba_task_run (NULL, poll_worker, job, NULL, NULL, polled_cb, g_rc_box_acquire (job));
    }
}
