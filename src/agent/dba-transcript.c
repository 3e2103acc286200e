#include "agent/dba-transcript.h"

#include "agent/dba-prompt.h"
#include "base/dba-excerpt.h"

#include <string.h>

#define DIGEST_TEXT_CHARS 1500
#define DIGEST_RESULT_CHARS 400

guint
dba_transcript_find_turn (GPtrArray *history)
{
  for (guint i = history->len; i-- > 0;)
    if (((DbaStep *) history->pdata[i])->kind == DBA_STEP_QUESTION)
      return i;

  return 0;
}

static const DbaStep *
find_summary (GPtrArray *history)
{
  for (guint i = history->len; i-- > 0;)
    if (((DbaStep *) history->pdata[i])->kind == DBA_STEP_SUMMARY)
      return history->pdata[i];

  return NULL;
}

guint
dba_transcript_find_start (GPtrArray *history)
{
  const DbaStep *summary = find_summary (history);

  return summary != NULL ? summary->n_summarized : 0;
}

typedef struct
{
  GPtrArray *messages;
  gboolean as_text;
  const DbaMessage *reply; /* the newest */
  guint n_answered;        /* of its calls */
  char *day;               /* that the model takes for today */
} Builder;

/* Strict chat templates want the roles to alternate, so what the user says in a row is joined. */
static void
add_user_text (Builder *self, const char *text)
{
  DbaMessage *last = self->messages->len ? self->messages->pdata[self->messages->len - 1] : NULL;
  g_autofree char *joined = NULL;

  if (last != NULL && last->role == DBA_MESSAGE_USER)
    {
      text = joined = g_strconcat (last->text, "\n\n", text, NULL);
      g_ptr_array_remove_index (self->messages, self->messages->len - 1);
    }
  g_ptr_array_add (self->messages, dba_message_new (DBA_MESSAGE_USER, text));
}

static void
add_result (Builder *self, DbaMessage *result, gboolean try_again)
{
  g_autofree char *text = NULL;

  self->n_answered++;
  if (!self->as_text)
    {
      g_ptr_array_add (self->messages, dba_message_ref (result));
      return;
    }

  text = result->failed || try_again
             ? g_strdup_printf ("%s\nCorrect the query.", result->text)
             : g_strdup_printf ("Result:\n%s\n\nNow answer my question in one or two "
                                "plain sentences, from this result alone.",
                                result->text);
  add_user_text (self, text);
}

/* A turn that was stopped or killed leaves calls open, which providers refuse. They are not run
 * again: one may have been a write. */
static void
close_calls (Builder *self)
{
  while (self->reply != NULL && self->n_answered < self->reply->tool_calls->len)
    {
      g_autoptr (DbaMessage) result = dba_message_new_tool_result (
          self->reply->tool_calls->pdata[self->n_answered],
          "Error: The call was interrupted, and its outcome is unknown.", TRUE);

      add_result (self, result, FALSE);
    }
}

static void
add_reply (Builder *self, DbaMessage *reply)
{
  const DbaToolCall *call = reply->tool_calls->len > 0 ? reply->tool_calls->pdata[0] : NULL;

  self->reply = reply;
  self->n_answered = 0;
  g_ptr_array_add (self->messages, self->as_text && call != NULL
                                       ? dba_message_new (DBA_MESSAGE_ASSISTANT, call->arguments)
                                       : dba_message_ref (reply));
}

/* The system prompt keeps the day on which the conversation began, so a later one is said here. */
static void
add_question (Builder *self, const DbaStep *step)
{
  g_autofree char *day = dba_prompt_format_day (step->time);

  if (!g_str_equal (day, self->day))
    {
      g_autofree char *note = g_strdup_printf ("[It is now %s.]", day);

      add_user_text (self, note);
      g_free (self->day);
      self->day = g_steal_pointer (&day);
    }
  add_user_text (self, step->message->text);
}

GPtrArray *
dba_transcript_to_messages (GPtrArray *history, gboolean as_text)
{
  const DbaStep *summary = find_summary (history);
  Builder self = {
    .messages = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_message_unref),
    .as_text = as_text,
    .day = dba_prompt_format_day (((DbaStep *) history->pdata[0])->time),
  };

  if (summary != NULL)
    {
      add_user_text (&self, "[A summary of our conversation so far:]");
      add_user_text (&self, summary->message->text);
      add_user_text (&self, "[End of the summary.]");
    }

  for (guint i = dba_transcript_find_start (history); i < history->len; i++)
    {
      const DbaStep *step = history->pdata[i];

      if (step->kind == DBA_STEP_QUESTION || step->kind == DBA_STEP_REPLY)
        close_calls (&self);

      if (step->kind == DBA_STEP_QUESTION)
        add_question (&self, step);
      else if (step->kind == DBA_STEP_BRIEFING)
        add_user_text (&self, step->message->text);
      else if (step->kind == DBA_STEP_REPLY)
        add_reply (&self, step->message);
      else if (step->kind == DBA_STEP_TOOL)
        add_result (&self, step->message, step->result->advice != NULL);
    }

  close_calls (&self);
  g_free (self.day);

  return self.messages;
}

static void
append_brief (GString *out, const char *label, const char *text, glong max_chars)
{
  g_autofree char *brief = dba_excerpt (text, max_chars);

  if (*text != '\0')
    g_string_append_printf (out, "%s: %s\n", label, brief);
}

/* From the messages alone: a step's result has rows that are not masked. */
static void
append_step (GString *out, const DbaStep *step)
{
  const DbaMessage *message = step->message;

  if (step->kind == DBA_STEP_QUESTION)
    append_brief (out, "Person", message->text, DIGEST_TEXT_CHARS);
  else if (step->kind == DBA_STEP_TOOL)
    append_brief (out, "Result", message->text, DIGEST_RESULT_CHARS);
  else if (step->kind == DBA_STEP_REPLY)
    append_brief (out, "Assistant", message->text, DIGEST_TEXT_CHARS);

  for (guint i = 0; step->kind == DBA_STEP_REPLY && i < message->tool_calls->len; i++)
    {
      const DbaToolCall *call = message->tool_calls->pdata[i];

      append_brief (out, call->name, call->arguments, DIGEST_TEXT_CHARS);
    }
}

char *
dba_transcript_to_digest (GPtrArray *history, guint end, gsize max_bytes)
{
  const DbaStep *summary = find_summary (history);
  GString *digest = g_string_new (NULL);
  gsize kept = 0;

  if (summary != NULL)
    append_brief (digest, "Summary of what came before", summary->message->text, max_bytes / 8);

  kept = digest->len;
  for (guint i = dba_transcript_find_start (history); i < end; i++)
    append_step (digest, history->pdata[i]);

  if (digest->len > max_bytes)
    {
      const char *cut = strchr (digest->str + digest->len - (max_bytes - kept), '\n');

      g_string_erase (digest, kept, cut - digest->str - kept);
    }

  return g_string_free (digest, FALSE);
}
