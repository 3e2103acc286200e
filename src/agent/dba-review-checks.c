#include "agent/dba-review.h"

DbaReview *
dba_review_new (GPtrArray *history, const char *answer, GPtrArray *guards,
                GCancellable *cancellable)
{
  return dba_review_new_empty ();
}
