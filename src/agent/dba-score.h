#pragma once

#include "agent/dba-trial.h"

/* The score of a run of trials. Start from zero. */
typedef struct
{
  guint n_taken, n_scored, n_right;
  guint n_silences; /* in a row */
  DbaUsage usage;
  gint64 elapsed_us;
} DbaScore;

/* As dba_trial_run(), and counts the trial. The model sees no saved example of this question. */
DbaTrial *dba_score_take (DbaScore *self, const DbaCandidate *candidate, DbaGuard *guard,
                          const DbaQuestion *question, GCancellable *cancellable, GError **error);

/* FALSE, with DBA_ERROR_MODEL, if the model has stopped replying as of the trial @last. */
gboolean dba_score_check_replies (const DbaScore *self, guint n_questions, const DbaTrial *last,
                                  GError **error);
