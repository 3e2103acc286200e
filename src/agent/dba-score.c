#include "agent/dba-score.h"

#include "base/dba-error.h"
#include "knowledge/dba-recall.h"

#include <glib/gi18n.h>

/* A provider that is down would otherwise pass for a model that knows nothing. */
#define MAX_SILENCES 3

DbaTrial *
dba_score_take (DbaScore *self, const DbaCandidate *candidate, DbaGuard *guard,
                const DbaQuestion *question, GCancellable *cancellable, GError **error)
{
  DbaTrial *trial = NULL;

  dba_recall_withhold (question->text, (const char *const *) question->gold_sql);
  trial = dba_trial_run (candidate, guard, question, cancellable, error);
  dba_recall_withhold (NULL, NULL);
  if (trial == NULL)
    return NULL;

  self->n_taken++;
  self->n_scored += trial->outcome != DBA_OUTCOME_UNSCORED;
  self->n_right += trial->outcome == DBA_OUTCOME_RIGHT;
  self->n_silences = trial->outcome == DBA_OUTCOME_NO_REPLY ? self->n_silences + 1 : 0;
  self->elapsed_us += trial->elapsed_us;
  dba_usage_add (&self->usage, &trial->usage);

  return trial;
}

gboolean
dba_score_check_replies (const DbaScore *self, guint n_questions, const DbaTrial *last,
                         GError **error)
{
  if (self->n_silences < MIN (MAX_SILENCES, n_questions))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("The model does not reply: %s"),
               last->problem);
  return FALSE;
}
