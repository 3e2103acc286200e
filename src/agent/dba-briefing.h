#pragma once

#include "agent/dba-route.h"
#include "llm/dba-model.h"

/* What a model reads after one question, and not in the system prompt, which never changes. */
typedef struct
{
  const char *question;
  const DbaRoute *route;
  GPtrArray *guards; /* of DbaGuard */
  const DbaModelTraits *traits;
  const char *skill; /* that the question runs by name, in place of any guidance; or NULL */
} DbaBriefing;

/* Blocks. NULL if there is nothing to say. */
char *dba_briefing_build (const DbaBriefing *briefing, GCancellable *cancellable);

/* Whether the question, or a format with nothing but SQL, asks for a statement and not its rows. */
gboolean dba_briefing_wants_statement (const DbaRoute *route);

/* Whether a capable model was told to write SQL for the person, so that a statement in its reply is
 * no attempt to run one. */
gboolean dba_briefing_asks_for_sql (const DbaRoute *route);
