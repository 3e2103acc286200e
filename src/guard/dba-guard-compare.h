#pragma once

#include "db/dba-comparison.h"
#include "guard/dba-guard.h"

typedef struct
{
  const char *sql[2]; /* the original, and the rewrite */
  gboolean by_person; /* audited, but not scoped or masked */

  /* For the agent's, as in a DbaGuardRequest. */
  const DbaApprover *approver;
  guint timeout_ms;
  guint max_rows;
} DbaCompareRequest;

/* Blocks. Both must be reads, and see one snapshot. For the agent, the error is fit for the model,
 * and @examples gets each side's differing rows, where there are any. */
DbaComparison *dba_guard_compare (DbaGuard *self, const DbaCompareRequest *request,
                                  DbaReading *examples[2], GCancellable *cancellable,
                                  GError **error);
