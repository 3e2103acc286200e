#include "agent/dba-trial.h"

#include "agent/dba-briefing.h"
#include "agent/dba-parts.h"
#include "agent/dba-plain-calls.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-engine.h"
#include "table/dba-compare.h"

#include <glib/gi18n.h>

#define MAX_ROWS 100000

/* What the agent allows a small model for one reply. */
#define BASELINE_SMALL_MODEL_MAX_TOKENS 600

const char *
dba_outcome_get_name (DbaOutcome outcome)
{
  static const char *const names[] = {
    [DBA_OUTCOME_RIGHT] = "right",       [DBA_OUTCOME_WRONG] = "wrong",
    [DBA_OUTCOME_NO_ROWS] = "no_rows",   [DBA_OUTCOME_NO_REPLY] = "no_reply",
    [DBA_OUTCOME_UNSCORED] = "unscored",
  };

  return names[outcome];
}

void
dba_trial_free (DbaTrial *self)
{
  g_free (self->sql);
  g_free (self->problem);
  g_free (self);
}

static void
set_text (char **field, const char *text)
{
  g_free (*field);
  *field = g_strdup (text);
}

/* Returns: (element-type DbaResult): the rows of those gold queries that ran. */
static GPtrArray *
run_gold (DbaTrial *self, DbaGuard *guard, const DbaQuestion *question, GCancellable *cancellable)
{
  GPtrArray *wanted = g_ptr_array_new_with_free_func (g_object_unref);

  for (char **sql = question->gold_sql; *sql != NULL; sql++)
    {
      DbaGuardRequest request = { *sql, .data_limit = MAX_ROWS };
      g_autoptr (GError) failure = NULL;
      g_autoptr (DbaReading) reading = dba_guard_read (guard, &request, cancellable, &failure);

      if (reading == NULL)
        set_text (&self->problem, failure->message);
      else if (dba_result_get_state (reading->rows) != DBA_RESULT_COMPLETE)
        set_text (&self->problem, _ ("The gold query gives too many rows to compare"));
      else
        g_ptr_array_add (wanted, g_object_ref (reading->rows));
    }

  return wanted;
}

static char *
build_baseline_prompt (DbaGuard *guard, const char *question, GCancellable *cancellable,
                       GError **error)
{
  DbaConnection *connection = dba_guard_get_connection (guard);
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, cancellable, error);
  g_autoptr (GString) prompt = g_string_new (NULL);

  if (catalog == NULL)
    return NULL;

  g_string_append_printf (prompt, "A %s database has this schema:\n\n",
                          dba_connection_get_engine (connection)->title);
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      g_autofree char *ddl =
          dba_connection_load_ddl (connection, catalog->tables->pdata[i], cancellable, error);

      if (ddl == NULL)
        return NULL;
      g_string_append (prompt, ddl);
    }

  return g_strconcat (prompt->str, "\n", dba_data_get_text ("prompts/baseline.md"), "\n", question,
                      NULL);
}

static void
run_call (GPtrArray *guards, GPtrArray *history, const DbaToolCall *call, GCancellable *cancellable)
{
  DbaToolContext tools = { guards, .data_limit = MAX_ROWS };
  DbaStep *step = dba_step_new (DBA_STEP_TOOL, dba_message_new_tool_result (call, "", FALSE));

  step->result = dba_tools_run (&tools, call->name, call->arguments, cancellable);
  g_ptr_array_add (history, step);
}

/* Asked to write a query, the agent leaves it to the person to run. */
static void
run_written (GPtrArray *guards, GPtrArray *history, GCancellable *cancellable)
{
  const DbaStep *question = history->pdata[0];
  const DbaStep *answer = history->pdata[history->len - 1];
  g_autoptr (DbaMessage) reply = dba_message_new (DBA_MESSAGE_ASSISTANT, "");

  if (!dba_briefing_wants_statement (question->route) || answer->parts->sql == NULL)
    return;

  dba_plain_calls_add_query (reply, answer->parts->sql);
  run_call (guards, history, reply->tool_calls->pdata[0], cancellable);
}

/* The query is cut from the reply and run just as the agent's would be, but only once. */
static gboolean
ask_baseline (const DbaCandidate *candidate, GPtrArray *guards, const DbaTurn *turn,
              GCancellable *cancellable, GError **error)
{
  g_autofree char *prompt =
      build_baseline_prompt (guards->pdata[0], turn->question, cancellable, error);
  g_autoptr (GPtrArray) messages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) dba_message_unref);
  DbaRequest request = { .messages = messages };
  DbaModelTraits traits = { 0 };
  DbaMessage *reply = NULL;

  if (prompt == NULL || !dba_model_load_traits (candidate->model, &traits, cancellable, error))
    return FALSE;

  g_ptr_array_add (messages, dba_message_new (DBA_MESSAGE_USER, prompt));
  request.max_output_tokens = traits.small ? BASELINE_SMALL_MODEL_MAX_TOKENS : 0;
  reply = dba_model_complete (candidate->model, &request, NULL, NULL, cancellable, error);
  if (reply == NULL)
    return FALSE;

  g_ptr_array_add (turn->history, dba_step_new (DBA_STEP_REPLY, reply));
  if (dba_plain_calls_recover_json (reply)
      || dba_plain_calls_recover_sql (reply, &dba_dialect_standard, G_MAXSIZE))
    run_call (guards, turn->history, reply->tool_calls->pdata[0], cancellable);

  return TRUE;
}

static gboolean
ask (const DbaCandidate *candidate, DbaGuard *guard, const DbaTurn *turn, GCancellable *cancellable,
     GError **error)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (DbaAgent) agent = NULL;
  DbaLimits limits = candidate->limits;

  g_ptr_array_add (guards, guard);
  if (candidate->baseline)
    return ask_baseline (candidate, guards, turn, cancellable, error);

  limits.data_limit = MAX_ROWS;
  agent = dba_agent_new (candidate->model, guards, &limits);
  if (!dba_agent_ask (agent, turn, cancellable, error))
    return FALSE;

  run_written (guards, turn->history, cancellable);
  return TRUE;
}

/* Returns: (transfer none): the last rows, which are what the person would have been shown. */
static DbaResult *
read_history (DbaTrial *self, GPtrArray *history)
{
  DbaResult *rows = NULL;

  self->outcome = DBA_OUTCOME_NO_REPLY;
  for (guint i = 0; i < history->len; i++)
    {
      const DbaStep *step = history->pdata[i];

      if (step->kind == DBA_STEP_REPLY)
        {
          self->outcome = DBA_OUTCOME_NO_ROWS;
          dba_usage_add (&self->usage, &step->message->usage);
        }
      else if (step->result != NULL && (step->result->rows != NULL || rows == NULL))
        {
          rows = step->result->rows;
          set_text (&self->sql, step->result->sql);
          set_text (&self->problem, step->result->error_message);
        }
    }

  return rows;
}

static DbaOutcome
score (DbaResult *rows, GPtrArray *wanted)
{
  for (guint i = 0; i < wanted->len; i++)
    if (dba_result_answers (rows, wanted->pdata[i]))
      return DBA_OUTCOME_RIGHT;

  return DBA_OUTCOME_WRONG;
}

static void
examine (DbaTrial *self, const DbaCandidate *candidate, DbaGuard *guard, const char *question,
         GPtrArray *wanted, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GError) failure = NULL;
  gint64 start = g_get_monotonic_time ();
  DbaResult *rows = NULL;

  ask (candidate, guard, &(DbaTurn){ history, question }, cancellable, &failure);
  self->elapsed_us = g_get_monotonic_time () - start;

  set_text (&self->problem, NULL);
  rows = read_history (self, history);
  if (rows != NULL)
    self->outcome = score (rows, wanted);
  else if (self->problem == NULL)
    self->problem = failure ? dba_error_describe (failure) : g_strdup (_ ("It wrote no query"));
}

DbaTrial *
dba_trial_run (const DbaCandidate *candidate, DbaGuard *guard, const DbaQuestion *question,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaTrial) self = g_new0 (DbaTrial, 1);
  g_autoptr (GPtrArray) wanted = run_gold (self, guard, question, cancellable);

  self->outcome = DBA_OUTCOME_UNSCORED;
  if (wanted->len > 0)
    examine (self, candidate, guard, question->text, wanted, cancellable);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}
