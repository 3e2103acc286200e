#pragma once

#include "db/dba-plan.h"
#include "guard/dba-guard.h"

/* Plans, through a guard. These block, on any thread. A statement that already starts with EXPLAIN
 * is explained without it. With @analyze it must be a read, and runs under the time limit in a
 * transaction that is rolled back. */

typedef struct
{
  char *sql;           /* what was explained: the person may have edited it */
  DbaPlan *plan;       /* for the person */
  DbaPlan *model_plan; /* the same, without the values that the model may not see */
} DbaExplanation;

void dba_explanation_free (DbaExplanation *self);

/* The agent's: scoped, audited, and approved where every query must be. Of @request it takes the
 * statement, the approver and the timeout. The error is fit for the model. */
DbaExplanation *dba_guard_explain (DbaGuard *self, const DbaGuardRequest *request, gboolean analyze,
                                   GCancellable *cancellable, GError **error);

/* The person's own: audited, but not scoped or masked. A timeout of 0 takes the policy's. */
DbaPlan *dba_guard_explain_own (DbaGuard *self, const DbaStatement *statement, gboolean analyze,
                                GCancellable *cancellable, GError **error);

/* For a plan of @sql that was made some other way, as with a hypothetical index: checks @sql as the
 * agent's, and gives what the model may see of @plan. */
DbaPlan *dba_guard_mask_plan (DbaGuard *self, const char *sql, DbaPlan *plan,
                              GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaExplanation, dba_explanation_free)
