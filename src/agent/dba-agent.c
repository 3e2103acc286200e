#include "agent/dba-agent.h"

#include "agent/dba-briefing.h"
#include "agent/dba-gathering.h"
#include "agent/dba-lookup.h"
#include "agent/dba-plain-calls.h"
#include "agent/dba-prompt.h"
#include "agent/dba-review.h"
#include "agent/dba-transcript.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"

#include <glib/gi18n.h>
#include <string.h>

/* A capable model that writes more than this round a query is teaching, not trying to run it. */
#define MAX_PROSE_ROUND_SQL 300

/* Small models that have failed this often in a row go on to repeat themselves. */
#define SMALL_MODEL_MAX_FAILURES 3

/* Keeps a small model that has lost its way from writing until its context is full. */
#define SMALL_MODEL_MAX_TOKENS 600

struct _DbaAgent
{
  DbaModel *model; /* or NULL */
  GPtrArray *guards;
  DbaLimits limits;
};

/* One turn under way. */
typedef struct
{
  DbaAgent *agent;
  const DbaTurn *turn;
  GPtrArray *history;
  GCancellable *cancellable;
  const DbaRoute *route;
  DbaModelTraits traits;
  DbaToolContext tools;
  JsonArray *declarations; /* NULL for a model that cannot call tools */
  char *system;
  gboolean quiet; /* the text that is streaming in is not for the person */
} Run;

/* The model's rows are the first of those fetched, so a role's limit gives way to them. */
guint64
dba_limits_get_data_limit (const DbaLimits *self, const DbaRoute *route)
{
  if (self->data_limit_is_set || self->data_limit == 0)
    return self->data_limit;

  return MAX (dba_route_get_data_limit (route, self->data_limit), self->max_rows);
}

DbaAgent *
dba_agent_new (DbaModel *model, GPtrArray *guards, const DbaLimits *limits)
{
  DbaAgent *self = g_new0 (DbaAgent, 1);

  g_set_object (&self->model, model);
  self->guards = g_ptr_array_new_with_free_func (g_object_unref);
  self->limits = *limits;
  for (guint i = 0; guards != NULL && i < guards->len; i++)
    g_ptr_array_add (self->guards, g_object_ref (guards->pdata[i]));

  return self;
}

void
dba_agent_free (DbaAgent *self)
{
  g_clear_object (&self->model);
  g_ptr_array_unref (self->guards);
  g_free (self);
}

static void
emit (Run *run, DbaEvent event)
{
  if (run->turn->func != NULL)
    run->turn->func (&event, run->turn->user_data);
}

/* Takes @step. */
static void
add_step (Run *run, DbaStep *step, gint64 start)
{
  step->elapsed_us = g_get_monotonic_time () - start;
  g_ptr_array_add (run->history, step);
  emit (run, (DbaEvent){ DBA_EVENT_STEP, .step = step });
}

static const DbaStep *
get_step (Run *run, guint index)
{
  return run->history->pdata[index];
}

static void
model_event_cb (DbaModelEvent event, const char *text, const char *url, gpointer data)
{
  static const DbaEventKind kinds[] = {
    [DBA_MODEL_EVENT_TEXT] = DBA_EVENT_TEXT,
    [DBA_MODEL_EVENT_REASONING] = DBA_EVENT_REASONING,
    [DBA_MODEL_EVENT_STATUS] = DBA_EVENT_STATUS,
    [DBA_MODEL_EVENT_SENT] = DBA_EVENT_SENT,
  };
  Run *run = data;

  if (event != DBA_MODEL_EVENT_TEXT || !run->quiet)
    emit (run, (DbaEvent){ kinds[event], text, url });
}

static gsize
get_context_bytes (Run *run)
{
  return (gsize) run->traits.context_tokens * DBA_BYTES_PER_TOKEN;
}

static void
follow_route (Run *run, const DbaRoute *route)
{
  run->route = route;
  run->tools = (DbaToolContext){
    .guards = run->agent->guards,
    .max_rows = run->agent->limits.max_rows,
    .data_limit = dba_limits_get_data_limit (&run->agent->limits, route),
    .approver = run->turn->approver,
    .timeout_ms = route->role->timeout_ms,
    .forbidding_role = dba_route_may_execute (route) ? NULL : route->role->title,
  };
}

static gboolean
prepare (Run *run, GError **error)
{
  const DbaLimits *limits = &run->agent->limits;
  DbaPrompt prompt = { .guards = run->agent->guards, .max_tables = limits->large_schema };
  gboolean calls_tools = FALSE;

  if (!dba_model_warm_up (run->agent->model, model_event_cb, run, run->cancellable, error)
      || !dba_model_load_traits (run->agent->model, &run->traits, run->cancellable, error))
    return FALSE;

  calls_tools = run->traits.calls_tools;
  run->tools.max_bytes = CLAMP (get_context_bytes (run) / 8, 1000, 24000);
  if (calls_tools && run->agent->guards->len > 0)
    run->declarations = dba_tools_declare (&run->tools, run->traits.small);

  /* A model that can search keeps the prompt of the first question, which providers have cached. */
  prompt.topic =
      get_step (run, calls_tools ? 0 : dba_transcript_find_turn (run->history))->message->text;
  prompt.instructions = !calls_tools ? "no-tools" : run->traits.small ? "small" : "system";
  prompt.time = get_step (run, 0)->time;
  prompt.max_schema_bytes = MIN (get_context_bytes (run) * 2 / 5, 60000);
  run->system = dba_prompt_build (&prompt, run->cancellable, error);

  return run->system != NULL;
}

/* A turn that is carried on has had its briefing, or has got along without. */
static void
brief (Run *run)
{
  const DbaStep *last = get_step (run, run->history->len - 1);
  DbaBriefing briefing = { last->message->text, run->route, run->agent->guards, &run->traits };
  gint64 start = g_get_monotonic_time ();
  g_autofree char *text =
      last->kind == DBA_STEP_QUESTION ? dba_briefing_build (&briefing, run->cancellable) : NULL;

  if (text != NULL)
    add_step (run, dba_step_new (DBA_STEP_BRIEFING, dba_message_new (DBA_MESSAGE_USER, text)),
              start);
}

static gboolean
can_compact (Run *run)
{
  return dba_transcript_find_start (run->history) < dba_transcript_find_turn (run->history);
}

/* Has the model summarize everything before this turn. */
static gboolean
compact (Run *run, GError **error)
{
  guint end = dba_transcript_find_turn (run->history);
  g_autofree char *digest =
      dba_transcript_to_digest (run->history, end, get_context_bytes (run) / 2);
  g_autoptr (DbaMessage) message = dba_message_new (DBA_MESSAGE_USER, digest);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  DbaRequest request = { dba_data_get_text ("prompts/summary.md"), messages };
  gint64 start = g_get_monotonic_time ();
  DbaMessage *summary = NULL;
  DbaStep *step = NULL;

  emit (run, (DbaEvent){ DBA_EVENT_STATUS, _ ("Summarizing the earlier conversation…") });
  g_ptr_array_add (messages, message);
  request.max_output_tokens = run->traits.small ? SMALL_MODEL_MAX_TOKENS / 2 : 0;
  run->quiet = TRUE;
  summary = dba_model_complete (run->agent->model, &request, model_event_cb, run, run->cancellable,
                                error);
  if (summary == NULL)
    return FALSE;

  step = dba_step_new (DBA_STEP_SUMMARY, summary);
  step->n_summarized = end;
  add_step (run, step, start);

  return TRUE;
}

static gboolean
is_nearly_full (Run *run, GPtrArray *messages)
{
  gsize bytes = strlen (run->system);

  for (guint i = 0; i < dba_json_array_get_length (run->declarations); i++)
    {
      g_autofree char *tool =
          dba_json_object_to_string (dba_json_array_get_object (run->declarations, i));

      bytes += strlen (tool);
    }

  for (guint i = 0; i < messages->len; i++)
    {
      const DbaMessage *message = messages->pdata[i];

      bytes += strlen (message->text) + strlen (message->reasoning ?: "");
      for (guint k = 0; message->tool_calls != NULL && k < message->tool_calls->len; k++)
        bytes += strlen (((DbaToolCall *) message->tool_calls->pdata[k])->arguments);
    }

  return bytes > get_context_bytes (run) * 3 / 4;
}

/* The newest result that has rows, from the step at @from on. */
static const DbaToolResult *
find_rows (Run *run, guint from)
{
  for (guint i = run->history->len; i-- > from;)
    if (get_step (run, i)->result != NULL && get_step (run, i)->result->rows != NULL)
      return get_step (run, i)->result;

  return NULL;
}

/* An empty result that came with advice does not count, as the query is to be tried again. */
static gboolean
turn_has_rows (Run *run)
{
  const DbaToolResult *result = find_rows (run, dba_transcript_find_turn (run->history));

  return result != NULL && result->advice == NULL;
}

static DbaMessage *
request_reply (Run *run, gboolean may_call, GError **error)
{
  gboolean as_text = !run->traits.calls_tools;
  g_autoptr (GPtrArray) messages = dba_transcript_to_messages (run->history, as_text);
  g_autoptr (JsonObject) schema = NULL;
  DbaRequest request = { run->system, messages, run->declarations, .no_tool_calls = !may_call };

  if (is_nearly_full (run, messages) && can_compact (run))
    return compact (run, error) ? request_reply (run, may_call, error) : NULL;

  /* Without tools, a turn is a query in JSON that the server constrains, and then free text.
   * Even a reply that needs no query begins with "sql": offered "answer" as a first word, small
   * models take it, and make the figures up. */
  if (as_text && may_call && run->agent->guards->len > 0 && !turn_has_rows (run))
    {
      schema = dba_json_parse_object (dba_data_get_text ("prompts/no-tools.json"), -1, NULL);
      emit (run, (DbaEvent){ DBA_EVENT_STATUS, _ ("Writing a query…") });
    }

  request.response_schema = schema;
  request.max_output_tokens = as_text && run->traits.small ? SMALL_MODEL_MAX_TOKENS : 0;
  run->quiet = schema != NULL;

  return dba_model_complete (run->agent->model, &request, model_event_cb, run, run->cancellable,
                             error);
}

/* A model without tools can only reply with a query. Where none may run, that is the answer. */
static void
quote_query (DbaMessage *reply)
{
  const DbaToolCall *call = reply->tool_calls->pdata[0];
  g_autoptr (JsonObject) arguments = dba_json_parse_object (call->arguments, -1, NULL);
  GString *text = NULL;

  if (dba_json_get_string (arguments, "sql") == NULL)
    return;

  text = g_string_new (NULL);
  dba_markdown_append_block (text, "sql", dba_json_get_string (arguments, "sql"));
  g_free (reply->text);
  reply->text = g_strchomp (g_string_free (text, FALSE));
  g_ptr_array_set_size (reply->tool_calls, 0);
}

static void
recover_calls (Run *run, DbaMessage *reply, gboolean may_call)
{
  gboolean capable = run->traits.calls_tools && !run->traits.small;
  const char *question = get_step (run, dba_transcript_find_turn (run->history))->message->text;

  if (reply->tool_calls->len > 0 || run->agent->guards->len == 0)
    return;

  if (dba_plain_calls_recover_json (reply))
    {
      if (!run->traits.calls_tools && !dba_route_may_execute (run->route))
        quote_query (reply);
      return;
    }

  /* Once there are rows, or when the question is about code, a query in the text is a quotation. */
  if (may_call && !turn_has_rows (run) && strstr (question, "```") == NULL
      && dba_route_may_execute (run->route) && !(capable && dba_briefing_asks_for_sql (run->route)))
    dba_plain_calls_recover_sql (reply, capable ? MAX_PROSE_ROUND_SQL : G_MAXSIZE);
}

/* An answer gets its parts, and a model's is checked. One that is stopped meanwhile is kept. */
static void
add_reply (Run *run, DbaMessage *reply, gint64 start)
{
  DbaStep *step = dba_step_new (DBA_STEP_REPLY, dba_message_ref (reply));
  GPtrArray *guards = run->agent->guards;

  if (reply->tool_calls->len == 0)
    {
      if (run->route->chosen && run->route->components & DBA_COMPONENT_PLAN)
        emit (run, (DbaEvent){ DBA_EVENT_STATUS, _ ("Reading the plan…") });
      step->parts =
          dba_gathering_run (run->history, reply->text, run->route, guards, run->cancellable);
      step->parts->without_model = run->agent->model == NULL;
      if (run->agent->model != NULL)
        step->review = dba_review_new (run->history, reply->text, guards, run->cancellable);
    }

  add_step (run, step, start);
}

/* Returns: (transfer none): the reply, which is now in the history. */
static const DbaMessage *
take_reply (Run *run, gboolean may_call, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GError) failure = NULL;
  g_autoptr (DbaMessage) reply = request_reply (run, may_call, &failure);

  /* Our count of tokens is an estimate, and so may be the size of the context. */
  if (g_error_matches (failure, DBA_ERROR, DBA_ERROR_PROMPT_TOO_LONG) && can_compact (run))
    return compact (run, error) ? take_reply (run, may_call, error) : NULL;
  if (reply == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  recover_calls (run, reply, may_call);
  if (reply->tool_calls->len == 0 && (*reply->text == '\0' || (reply->cut_short && run->quiet)))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_MODEL,
                           reply->cut_short
                               ? _ ("The model reached its output limit before it answered.")
                               : _ ("The model gave an empty reply."));
      dba_error_set_hint (error, _ ("Try again, or choose another model."));
      return NULL;
    }

  add_reply (run, reply, start);

  return reply;
}

/* Returns: (transfer none): the result, which is now in the history. */
static const DbaToolResult *
run_call (Run *run, const DbaToolCall *call)
{
  gint64 start = g_get_monotonic_time ();
  DbaToolResult *result = NULL;
  DbaStep *step = NULL;

  emit (run, (DbaEvent){ DBA_EVENT_TOOL_STARTED, .call = call });
  run->tools.last_rows = find_rows (run, 0);
  result = dba_tools_run (&run->tools, call->name, call->arguments, run->cancellable);
  step = dba_step_new (
      DBA_STEP_TOOL, dba_message_new_tool_result (call, result->text, result->error_code != NULL));
  step->result = result;
  run->tools.n_repairs += result->advice != NULL;
  add_step (run, step, start);

  return result;
}

static gboolean
run_rounds (Run *run, GError **error)
{
  guint max_rounds = MAX (run->agent->limits.max_rounds, 1);
  guint n_failures = 0;

  for (guint round = 1; round <= max_rounds; round++)
    {
      /* The last round is kept for the answer. */
      const DbaMessage *reply = take_reply (run, round < max_rounds, error);
      const DbaToolResult *result = NULL;

      if (reply == NULL || reply->tool_calls->len == 0)
        return reply != NULL;

      for (guint i = 0; round < max_rounds && i < reply->tool_calls->len; i++)
        {
          result = run_call (run, reply->tool_calls->pdata[i]);
          n_failures = result->error_code != NULL ? n_failures + 1 : 0;
          if (g_cancellable_set_error_if_cancelled (run->cancellable, error))
            return FALSE;
        }

      if (result != NULL && run->traits.small && n_failures >= SMALL_MODEL_MAX_FAILURES)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
                       _ ("The model could not write a query that works: %s"),
                       result->error_message);
          dba_error_set_hint (error,
                              _ ("Name the tables that you mean, or choose a larger model."));
          return FALSE;
        }
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
               ngettext ("The model had no answer after %u round.",
                         "The model had no answer after %u rounds.", max_rounds),
               max_rounds);
  dba_error_set_hint (error,
                      _ ("Ask something narrower, or raise the limit on rounds (--max-rounds)."));

  return FALSE;
}

/* Takes @route. */
static void
add_question (Run *run, const char *question, DbaRoute *route)
{
  DbaStep *step = dba_step_new (DBA_STEP_QUESTION, dba_message_new (DBA_MESSAGE_USER, question));

  step->route = route;
  add_step (run, step, g_get_monotonic_time ());
}

/* A question that tools alone cannot answer leaves the history as it was. */
static gboolean
look_up (Run *run, const char *question, GError **error)
{
  GPtrArray *guards = run->agent->guards;
  g_autoptr (DbaRoute) route = dba_route_new (question, run->turn->choice, guards);
  GError *failure = NULL;
  g_autoptr (DbaMessage) calls =
      dba_lookup_plan (question, route, guards, run->cancellable, &failure);
  g_autoptr (DbaMessage) answer = NULL;
  g_autofree char *text = NULL;

  if (calls == NULL)
    {
      g_propagate_error (error, failure
                                    ?: g_error_new_literal (DBA_ERROR, DBA_ERROR_NO_MODEL,
                                                            _ ("No model has been set up")));
      return FALSE;
    }

  follow_route (run, route);
  add_question (run, question, g_steal_pointer (&route));
  add_reply (run, calls, g_get_monotonic_time ());
  for (guint i = 0; i < calls->tool_calls->len; i++)
    run_call (run, calls->tool_calls->pdata[i]);
  if (g_cancellable_set_error_if_cancelled (run->cancellable, error))
    return FALSE;

  text = dba_lookup_dup_answer (run->history);
  answer = dba_message_new (DBA_MESSAGE_ASSISTANT, text);
  add_reply (run, answer, g_get_monotonic_time ());

  return TRUE;
}

gboolean
dba_agent_ask (DbaAgent *self, const DbaTurn *turn, GCancellable *cancellable, GError **error)
{
  g_autofree char *question = turn->question ? g_utf8_make_valid (turn->question, -1) : NULL;
  g_autoptr (DbaRoute) late_route = NULL;
  Run run = { self, turn, turn->history, cancellable };
  const DbaStep *asked = NULL;
  gboolean answered = FALSE;

  g_return_val_if_fail (question != NULL || turn->history->len > 0, FALSE);

  if (self->model == NULL)
    return look_up (&run, question ?: "", error);
  if (question != NULL)
    add_question (&run, question, dba_route_new (question, turn->choice, self->guards));

  /* A question may have been stored without a route. */
  asked = get_step (&run, dba_transcript_find_turn (run.history));
  if (asked->route == NULL)
    late_route = dba_route_new (asked->message->text, turn->choice, self->guards);
  follow_route (&run, asked->route ?: late_route);

  if (prepare (&run, error))
    {
      brief (&run);
      answered = run_rounds (&run, error);
    }
  g_clear_pointer (&run.declarations, json_array_unref);
  g_free (run.system);

  return answered;
}
