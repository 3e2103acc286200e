#pragma once

#include "guard/dba-guard.h"

/* Blocks; any thread. Whether a model may be shown a saved statement, with the @caption that goes
 * with it. The statement must be a read that the guard would allow, and must give away no value
 * that is hidden from the model. It is not run or logged. The error says why not. */
gboolean dba_guard_check_quotation (DbaGuard *self, const char *sql, const char *caption,
                                    GCancellable *cancellable, GError **error);
