#include "agent/dba-drafting.h"

#include "agent/dba-draft-prompt.h"
#include "agent/dba-plain-calls.h"
#include "agent/dba-transcript.h"
#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-json.h"
#include "table/dba-compare.h"
#include "tools/dba-mend.h"
#include "tools/dba-suspect.h"

#include <glib/gi18n.h>

#define MAX_QUERY_TOKENS 256
#define MAX_ANSWER_TOKENS 200
#define MAX_RESULT_BYTES 1000

/* Tried when there is no vote, before the model is shown its first error. */
#define N_PLAIN_TRIES 2

static const DbaDraftWay ways[] = {
  { .has_examples = TRUE },
  { .is_wide = TRUE },
  { .has_examples = TRUE, .is_wide = TRUE, .is_reversed = TRUE },
  { .is_reversed = TRUE },
  { .has_examples = TRUE, .is_wide = TRUE },
};

typedef struct
{
  DbaLoop *loop;
  DbaDraftPrompt prompt;
  guint n_requests;
  GPtrArray *results; /* of each draft that had a query, after any mending; the history owns them */
  const DbaToolResult *newest;
} Drafting;

/* The turn before this one, if it ended in rows: the question may well follow on from it. */
static const DbaToolResult *
find_earlier (DbaLoop *loop, const char **question)
{
  const DbaToolResult *result = NULL;

  for (guint i = dba_transcript_find_turn (loop->history); i-- > 0;)
    {
      const DbaStep *step = dba_loop_get_step (loop, i);

      if (result == NULL && step->result != NULL && step->result->rows != NULL)
        result = step->result;
      if (step->kind == DBA_STEP_QUESTION)
        {
          *question = step->message->text;
          break;
        }
    }

  return result != NULL && result->sql != NULL
                 && g_strcmp0 (result->database, dba_guard_get_name (loop->guards->pdata[0])) == 0
             ? result
             : NULL;
}

static char *
dup_briefed_question (DbaLoop *loop)
{
  const DbaStep *last = dba_loop_get_step (loop, loop->history->len - 1);

  return g_strjoin ("\n", dba_loop_get_question (loop),
                    last->kind == DBA_STEP_BRIEFING ? last->message->text : NULL, NULL);
}

/* A model that has tools may have other things to do than query, so it takes a vote to ask for
 * this.
 */
static gboolean
applies (DbaLoop *loop)
{
  DbaStepKind last = dba_loop_get_step (loop, loop->history->len - 1)->kind;
  g_autoptr (DbaPolicy) policy =
      loop->guards->len == 1 ? dba_guard_dup_policy (loop->guards->pdata[0]) : NULL;

  if (policy == NULL || !loop->traits.small || loop->limits->max_rounds < 2
      || (last != DBA_STEP_QUESTION && last != DBA_STEP_BRIEFING)
      || !dba_route_may_execute (loop->route) || strstr (dba_loop_get_question (loop), "```"))
    return FALSE;

  return !loop->traits.calls_tools
         || (loop->limits->votes > 1 && !policy->allow_writes && loop->route->guidance == NULL);
}

DbaTopic *
dba_drafting_find_topic (DbaLoop *loop)
{
  g_autofree char *question = applies (loop) ? dup_briefed_question (loop) : NULL;
  g_autofree char *both = NULL;
  g_autoptr (DbaTopic) topic = NULL;
  const char *earlier_question = NULL;
  const DbaToolResult *earlier = find_earlier (loop, &earlier_question);

  if (question != NULL)
    topic = dba_topic_new (loop->guards->pdata[0], question, TRUE, loop->cancellable, NULL);
  if (topic == NULL || topic->tables->len == 0)
    return NULL;
  if (earlier == NULL)
    return g_steal_pointer (&topic);

  both = g_strjoin ("\n", question, earlier->sql, NULL);
  return dba_topic_new (topic->guard, both, TRUE, loop->cancellable, NULL);
}

static gboolean
has_found (const DbaToolResult *result)
{
  return result->rows != NULL && !dba_suspect_found_nothing (result->rows);
}

/* Returns: (transfer none): a call of ours, which is now in the history. */
static const DbaToolCall *
add_own_query (Drafting *self, const char *reason, const char *sql)
{
  g_autoptr (DbaMessage) reply = dba_message_new (DBA_MESSAGE_ASSISTANT, reason);

  dba_plain_calls_add_query (reply, sql);
  dba_loop_add_reply (self->loop, reply, g_get_monotonic_time ());
  return reply->tool_calls->pdata[0];
}

static void
mend (Drafting *self)
{
  const DbaTopic *topic = self->prompt.topic;
  g_autofree char *names = g_strcmp0 (self->newest->error_code, "query") == 0
                               ? dba_mend_names (topic->catalog, self->newest->sql)
                               : NULL;
  g_autofree char *values = NULL;

  if (names != NULL)
    self->newest = dba_loop_run_call (
        self->loop, add_own_query (self, _ ("Trying again with the schema’s names."), names));

  if (self->newest->rows != NULL && !has_found (self->newest))
    values =
        dba_mend_values (topic->guard, topic->catalog, self->newest->sql, self->loop->cancellable);
  if (values != NULL)
    self->newest = dba_loop_run_call (
        self->loop, add_own_query (self, _ ("Trying again with the data’s spelling."), values));
}

/* Any prose in the reply was written without rows, so it is dropped. A reply in which no query can
 * be made out is tried as one. */
static gboolean
draft (Drafting *self, GPtrArray *messages, GError **error)
{
  g_autofree char *system = dba_draft_prompt_dup_system (&self->prompt);
  DbaRequest request = { system, messages, .max_output_tokens = MAX_QUERY_TOKENS };
  gint64 start = g_get_monotonic_time ();
  g_autoptr (DbaMessage) reply = NULL;

  dba_loop_report (self->loop,
                   self->n_requests++ == 0 ? _ ("Writing a query…") : _ ("Writing another query…"));
  if ((reply = dba_loop_complete (self->loop, &request, TRUE, error)) == NULL)
    return FALSE;

  if (!dba_plain_calls_recover_json (reply)
      && !dba_plain_calls_recover_sql (reply, self->prompt.topic->catalog->dialect, G_MAXSIZE))
    dba_plain_calls_add_query (reply, reply->text);
  *reply->text = '\0';
  g_ptr_array_set_size (reply->tool_calls, 1);
  dba_loop_add_reply (self->loop, reply, start);

  self->newest = dba_loop_run_call (self->loop, reply->tool_calls->pdata[0]);
  if (self->newest->sql != NULL)
    mend (self);
  g_ptr_array_add (self->results, (gpointer) self->newest);

  return !g_cancellable_set_error_if_cancelled (self->loop->cancellable, error);
}

static gboolean
agree (const DbaToolResult *a, const DbaToolResult *b)
{
  return has_found (a) && has_found (b)
         && (a == b || dba_result_answers (a->rows, b->rows)
             || dba_result_answers (b->rows, a->rows));
}

/* The earliest of the results that most others agree with; else one that is empty; else NULL. */
static const DbaToolResult *
elect (Drafting *self, guint *n_votes)
{
  const DbaToolResult *best = NULL;

  *n_votes = 0;
  for (guint i = 0; i < self->results->len; i++)
    {
      const DbaToolResult *result = self->results->pdata[i];
      guint n = 0;

      for (guint k = 0; k < self->results->len; k++)
        n += agree (result, self->results->pdata[k]);
      if (result->rows != NULL && (best == NULL || n > *n_votes))
        {
          best = result;
          *n_votes = n;
        }
    }

  return best;
}

/* A timeout or a lost connection would only be met again, and a person who has declined one query
 * is not asked about the next. The last request is kept for the answer. */
static gboolean
wants_more (Drafting *self, guint n_needed)
{
  const char *code = self->newest != NULL ? self->newest->error_code : NULL;
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->prompt.topic->guard);
  guint n_votes = 0;

  elect (self, &n_votes);
  return n_votes < n_needed && self->n_requests + 1 < self->loop->limits->max_rounds
         && (code == NULL || g_str_equal (code, "query") || g_str_equal (code, "usage")
             || (g_str_equal (code, "refused") && !policy->approve_reads));
}

static gboolean
correct (Drafting *self, GError **error)
{
  const DbaToolResult *first = self->results->pdata[0];
  g_autoptr (GPtrArray) messages =
      dba_draft_prompt_build (&self->prompt, &ways[0], self->loop->cancellable);
  g_autofree char *text =
      g_strdup_printf (first->rows != NULL ? "It found nothing. %s\nCorrect the value, for: %s"
                                           : "%s\nWrite a different, simpler query for: %s",
                       first->rows != NULL ? first->advice : first->text, self->prompt.question);

  g_ptr_array_add (messages, dba_message_new (DBA_MESSAGE_ASSISTANT, first->sql ?: "SELECT"));
  g_ptr_array_add (messages, dba_message_new (DBA_MESSAGE_USER, text));
  return draft (self, messages, error);
}

/* With no vote to hold, the first query's advice on a value is the best lead there is. After an
 * error, a model that is shown its query tends to write it again, so it is first asked afresh. */
static gboolean
write_drafts (Drafting *self, GError **error)
{
  guint votes = CLAMP (self->loop->limits->votes, 1, G_N_ELEMENTS (ways));
  const DbaToolResult *first = NULL;

  for (guint i = 0; i < MAX (votes, N_PLAIN_TRIES) && wants_more (self, votes / 2 + 1); i++)
    {
      g_autoptr (GPtrArray) messages =
          dba_draft_prompt_build (&self->prompt, &ways[i], self->loop->cancellable);

      if (!draft (self, messages, error))
        return FALSE;

      first = self->results->pdata[0];
      if (votes == 1 && first->rows != NULL && first->advice != NULL)
        break;
    }

  /* Rows that are empty with nothing to advise on may well be the truth. */
  return !wants_more (self, 1) || (first != NULL && first->rows != NULL && first->advice == NULL)
         || correct (self, error);
}

static gboolean
answer (Drafting *self, const DbaToolResult *result, GError **error)
{
  g_autofree char *text =
      g_strdup_printf ("Query: %s\n\nRows:\n%s\n\nAnswer in one full sentence: %s", result->sql,
                       result->text, dba_loop_get_question (self->loop));
  g_autoptr (DbaMessage) message = dba_message_new (DBA_MESSAGE_USER, text);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  DbaRequest request = { dba_data_get_text ("prompts/draft-answer.md"), messages,
                         .max_output_tokens = MAX_ANSWER_TOKENS };
  gint64 start = g_get_monotonic_time ();
  g_autoptr (DbaMessage) reply = NULL;

  g_ptr_array_add (messages, message);
  reply = dba_loop_complete (self->loop, &request, FALSE, error);
  if (reply == NULL || !dba_loop_check_reply (self->loop, reply, error))
    return FALSE;

  dba_loop_add_reply (self->loop, reply, start);
  return TRUE;
}

/* The turn's last rows are its result, so the winner's come again, without running twice. */
static void
announce (Drafting *self, const DbaToolResult *winner, guint n_votes)
{
  g_autofree char *reason = n_votes > 1
                                ? g_strdup_printf (ngettext ("%u of %u queries agrees.",
                                                             "%u of %u queries agree.", n_votes),
                                                   n_votes, self->results->len)
                                : g_strdup (_ ("No later query did better, so this one stands."));

  dba_loop_add_result (self->loop, add_own_query (self, reason, winner->sql),
                       dba_tool_result_ref ((DbaToolResult *) winner), g_get_monotonic_time ());
}

gboolean
dba_drafting_run (DbaLoop *loop, const DbaTopic *topic, GError **error)
{
  g_autofree char *question = dup_briefed_question (loop);
  g_autoptr (GPtrArray) results = g_ptr_array_new ();
  Drafting self = { loop, { topic, question }, .results = results };
  const char *earlier_question = NULL;
  const DbaToolResult *earlier = find_earlier (loop, &earlier_question);
  const DbaToolResult *winner = NULL;
  guint n_votes = 0;

  self.prompt.earlier_question = earlier != NULL ? earlier_question : NULL;
  self.prompt.earlier_sql = earlier != NULL ? earlier->sql : NULL;
  self.prompt.time = g_get_real_time ();
  self.prompt.max_schema_bytes = dba_loop_get_context_bytes (loop) * 2 / 5;
  loop->tools.max_bytes = MAX_RESULT_BYTES;
  if (!write_drafts (&self, error))
    return FALSE;

  if ((winner = elect (&self, &n_votes)) == NULL)
    return dba_loop_give_up (self.newest, error);
  if (winner != self.newest)
    announce (&self, winner, n_votes);

  return answer (&self, winner, error);
}
