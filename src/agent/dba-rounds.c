#include "agent/dba-rounds.h"

#include "agent/dba-briefing.h"
#include "agent/dba-plain-calls.h"
#include "agent/dba-prompt.h"
#include "agent/dba-transcript.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "db/dba-engine.h"
#include "tools/dba-reach.h"

#include <glib/gi18n.h>
#include <string.h>

/* A capable model that writes more than this round a query is teaching, not trying to run it. */
#define MAX_PROSE_ROUND_SQL 300

/* Small models that have failed this often in a row go on to repeat themselves. */
#define SMALL_MODEL_MAX_FAILURES 3

/* Keeps a small model that has lost its way from writing until its context is full. */
#define SMALL_MODEL_MAX_TOKENS 600

static void
append_reach (DbaLoop *loop)
{
  g_autofree char *system = loop->system;
  g_autofree char *notes = dba_reach_dup_prompt (loop->tools.reach);

  loop->system = g_strconcat (system, notes, NULL);
}

static gboolean
prepare (DbaLoop *loop, GError **error)
{
  const DbaLimits *limits = loop->limits;
  DbaPrompt prompt = { .guards = loop->guards, .max_tables = limits->large_schema };
  gboolean calls_tools = loop->traits.calls_tools;

  loop->tools.max_bytes = CLAMP (dba_loop_get_context_bytes (loop) / 8, 1000, 24000);
  if (calls_tools && loop->guards->len > 0)
    loop->declarations = dba_tools_declare (&loop->tools, loop->traits.small);

  /* A model that can search keeps the prompt of the first question, which providers have cached. */
  prompt.topic =
      dba_loop_get_step (loop, calls_tools ? 0 : dba_transcript_find_turn (loop->history))
          ->message->text;
  prompt.instructions = !calls_tools ? "no-tools" : loop->traits.small ? "small" : "system";
  prompt.can_combine = loop->guards->len > 1 && calls_tools && !loop->traits.small;
  prompt.time = dba_loop_get_step (loop, 0)->time;
  prompt.max_schema_bytes = MIN (dba_loop_get_context_bytes (loop) * 2 / 5, 60000);
  loop->system = dba_prompt_build (&prompt, loop->cancellable, error);

  if (loop->system != NULL && loop->declarations != NULL && !loop->traits.small)
    append_reach (loop);

  return loop->system != NULL;
}

static gboolean
can_compact (DbaLoop *loop)
{
  return dba_transcript_find_start (loop->history) < dba_transcript_find_turn (loop->history);
}

/* Has the model summarize everything before this turn. */
static gboolean
compact (DbaLoop *loop, GError **error)
{
  guint end = dba_transcript_find_turn (loop->history);
  g_autofree char *digest =
      dba_transcript_to_digest (loop->history, end, dba_loop_get_context_bytes (loop) / 2);
  g_autoptr (DbaMessage) message = dba_message_new (DBA_MESSAGE_USER, digest);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  DbaRequest request = { dba_data_get_text ("prompts/summary.md"), messages };
  gint64 start = g_get_monotonic_time ();
  DbaMessage *summary = NULL;
  DbaStep *step = NULL;

  dba_loop_report (loop, _ ("Summarizing the earlier conversation…"));
  g_ptr_array_add (messages, message);
  request.max_output_tokens = loop->traits.small ? SMALL_MODEL_MAX_TOKENS / 2 : 0;
  summary = dba_loop_complete (loop, &request, TRUE, error);
  if (summary == NULL)
    return FALSE;

  step = dba_step_new (DBA_STEP_SUMMARY, summary);
  step->n_summarized = end;
  dba_loop_add_step (loop, step, start);

  return TRUE;
}

static gboolean
is_nearly_full (DbaLoop *loop, GPtrArray *messages)
{
  gsize bytes = strlen (loop->system);

  for (guint i = 0; i < dba_json_array_get_length (loop->declarations); i++)
    {
      g_autofree char *tool =
          dba_json_object_to_string (dba_json_array_get_object (loop->declarations, i));

      bytes += strlen (tool);
    }

  for (guint i = 0; i < messages->len; i++)
    {
      const DbaMessage *message = messages->pdata[i];

      bytes += strlen (message->text) + strlen (message->reasoning ?: "");
      for (guint k = 0; message->tool_calls != NULL && k < message->tool_calls->len; k++)
        bytes += strlen (((DbaToolCall *) message->tool_calls->pdata[k])->arguments);
    }

  return bytes > dba_loop_get_context_bytes (loop) * 3 / 4;
}

/* An empty result that came with advice does not count, as the query is to be tried again. */
static gboolean
turn_has_rows (DbaLoop *loop)
{
  const DbaToolResult *result = dba_loop_find_rows (loop, dba_transcript_find_turn (loop->history));

  return result != NULL && result->advice == NULL;
}

static DbaMessage *
request_reply (DbaLoop *loop, gboolean may_call, GError **error)
{
  gboolean as_text = !loop->traits.calls_tools;
  g_autoptr (GPtrArray) messages = dba_transcript_to_messages (loop->history, as_text);
  g_autoptr (JsonObject) schema = NULL;
  DbaRequest request = { loop->system, messages, loop->declarations, .no_tool_calls = !may_call };

  if (is_nearly_full (loop, messages) && can_compact (loop))
    return compact (loop, error) ? request_reply (loop, may_call, error) : NULL;

  /* Without tools, a turn is a query in JSON that the server constrains, and then free text.
   * Even a reply that needs no query begins with "sql": offered "answer" as a first word, small
   * models take it, and make the figures up. */
  if (as_text && may_call && loop->guards->len > 0 && !turn_has_rows (loop))
    {
      schema = dba_json_parse_object (dba_data_get_text ("prompts/no-tools.json"), -1, NULL);
      dba_loop_report (loop, _ ("Writing a query…"));
    }

  request.response_schema = schema;
  request.max_output_tokens = as_text && loop->traits.small ? SMALL_MODEL_MAX_TOKENS : 0;

  return dba_loop_complete (loop, &request, schema != NULL, error);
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
recover_calls (DbaLoop *loop, DbaMessage *reply, gboolean may_call)
{
  gboolean capable = loop->traits.calls_tools && !loop->traits.small;
  const char *question = dba_loop_get_question (loop);

  if (reply->tool_calls->len > 0 || loop->guards->len == 0)
    return;

  if (dba_plain_calls_recover_json (reply))
    {
      if (!loop->traits.calls_tools && !dba_route_may_execute (loop->route))
        quote_query (reply);
      return;
    }

  /* Once there are rows, or when the question is about code, a query in the text is a quotation. */
  if (may_call && !turn_has_rows (loop) && strstr (question, "```") == NULL
      && dba_route_may_execute (loop->route)
      && !(capable && dba_briefing_asks_for_sql (loop->route)))
    dba_plain_calls_recover_sql (reply, dba_guard_get_engine (loop->guards->pdata[0])->dialect,
                                 capable ? MAX_PROSE_ROUND_SQL : G_MAXSIZE);
}

/* Returns: (transfer none): the reply, which is now in the history. */
static const DbaMessage *
take_reply (DbaLoop *loop, gboolean may_call, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GError) failure = NULL;
  g_autoptr (DbaMessage) reply = request_reply (loop, may_call, &failure);

  /* Our count of tokens is an estimate, and so may be the size of the context. */
  if (g_error_matches (failure, DBA_ERROR, DBA_ERROR_PROMPT_TOO_LONG) && can_compact (loop))
    return compact (loop, error) ? take_reply (loop, may_call, error) : NULL;
  if (reply == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  recover_calls (loop, reply, may_call);
  if (!dba_loop_check_reply (loop, reply, error))
    return NULL;

  dba_loop_add_reply (loop, reply, start);

  return reply;
}

static gboolean
run_rounds (DbaLoop *loop, GError **error)
{
  guint max_rounds = MAX (loop->limits->max_rounds, 1);
  guint n_failures = 0;

  for (guint round = 1; round <= max_rounds; round++)
    {
      /* The last round is kept for the answer. */
      const DbaMessage *reply = take_reply (loop, round < max_rounds, error);
      const DbaToolResult *result = NULL;

      if (reply == NULL || reply->tool_calls->len == 0)
        return reply != NULL;

      for (guint i = 0; round < max_rounds && i < reply->tool_calls->len; i++)
        {
          result = dba_loop_run_call (loop, reply->tool_calls->pdata[i]);
          n_failures = result->error_code != NULL ? n_failures + 1 : 0;
          if (g_cancellable_set_error_if_cancelled (loop->cancellable, error))
            return FALSE;
        }

      if (result != NULL && loop->traits.small && n_failures >= SMALL_MODEL_MAX_FAILURES)
        return dba_loop_give_up (result, error);
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
               ngettext ("The model had no answer after %u round.",
                         "The model had no answer after %u rounds.", max_rounds),
               max_rounds);
  dba_error_set_hint (error,
                      _ ("Ask something narrower, or raise the limit on rounds (--max-rounds)."));

  return FALSE;
}

gboolean
dba_rounds_run (DbaLoop *loop, GError **error)
{
  gboolean answered = prepare (loop, error) && run_rounds (loop, error);

  g_clear_pointer (&loop->declarations, json_array_unref);
  g_clear_pointer (&loop->system, g_free);
  return answered;
}
