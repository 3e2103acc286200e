#pragma once

#include "agent/dba-route.h"

/* The questions that need no model: those that list or describe tables, or check a statement. */

/* Blocks. A reply that calls the tools which answer @question, whose @route it settles. NULL if any
 * of its words would go unheeded, with an error only if a database failed. */
DbaMessage *dba_lookup_plan (const char *question, DbaRoute *route, GPtrArray *guards,
                             GCancellable *cancellable, GError **error);

/* The answer, from the results of those calls, which end @history. It may be read by a model later
 * in the conversation, so it holds only what the tools would have told one. */
char *dba_lookup_dup_answer (GPtrArray *history);
