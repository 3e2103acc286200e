/* An example is found again by its question's words, so "No, by the staff's store" is of no use as
 * one. The person settles the wording, starting from the questions that led to the query. */

#include "ui/chat/dba-chat-pane-private.h"

#include "ui/knowledge/dba-lesson-dialog.h"

#include <glib/gi18n.h>

#define MAX_QUESTIONS 8

static gboolean
is_correction (const char *question)
{
  /* Translators: words with which a person begins to correct an answer, with | between them. */
  const char *words = _ ("no|not|wrong|actually|but|instead|rather|sorry|that|you|use");
  g_autofree char *pattern = g_strdup_printf ("^\\W*(%s)\\b", words);

  return g_regex_match_simple (pattern, question, G_REGEX_CASELESS, 0);
}

void
dba_chat_pane_propose_example (DbaChatPane *self, const char *sql, guint last)
{
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);
  const char *questions[MAX_QUESTIONS + 1] = { NULL };
  const char *likeliest = NULL;
  guint n_questions = 0;

  for (guint i = last < steps->len ? last + 1 : steps->len; i-- > 0 && n_questions < MAX_QUESTIONS;)
    {
      const DbaStep *step = steps->pdata[i];

      if (step->kind != DBA_STEP_QUESTION)
        continue;

      questions[n_questions++] = step->message->text;
      if (likeliest == NULL && !is_correction (step->message->text))
        likeliest = step->message->text;
    }

  dba_lesson_dialog_propose (GTK_WIDGET (self), self->guard, likeliest ?: questions[0] ?: "", sql,
                             questions);
}
