#pragma once

#include "db/dba-health.h"
#include "guard/dba-guard.h"

/* Both block, are audited, and take the policy's time limit before that of @options. */

/* The agent's report: only about tables in scope, and without the literals of any statement. Where
 * every query needs approval it asks once; a NULL @approver refuses. */
DbaHealthReport *dba_guard_check_health (DbaGuard *self, const DbaHealthOptions *options,
                                         const DbaApprover *approver, GCancellable *cancellable,
                                         GError **error);

/* The person's own, which is whole. */
DbaHealthReport *dba_guard_check_own_health (DbaGuard *self, const DbaHealthOptions *options,
                                             GCancellable *cancellable, GError **error);
