#pragma once

#include "guard/dba-guard.h"

/* Blocks; any thread. Has the engine compile one query, INSERT, UPDATE or DELETE, and runs nothing,
 * so it takes no approval and no permission to write. It is audited.
 *
 * DBA_ERROR_QUERY means that the statement is wrong, and DBA_ERROR_REFUSED that it cannot be
 * checked. Unless it is @by_person, the scope holds and the error is fit for the model. */
gboolean dba_guard_validate (DbaGuard *self, const char *sql, gboolean by_person,
                             GCancellable *cancellable, GError **error);
