#pragma once

#include "agent/dba-parts.h"

/* Blocks; any thread. The parts that @route asks for, for @answer, which is about to end the last
 * turn of @history. It calls no model, and asks for no approval: what would need one is left out.
 * Never NULL, even when cancelled. */
DbaParts *dba_gathering_run (GPtrArray *history, const char *answer, const DbaRoute *route,
                             GPtrArray *guards, GCancellable *cancellable);
