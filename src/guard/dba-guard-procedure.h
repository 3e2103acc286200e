#pragma once

#include "guard/dba-guard.h"

/* A stored procedure that the agent asks to run. */
typedef struct
{
  const char *procedure;     /* its name as a model writes it, with or without a schema */
  const char *const *names;  /* of parameters; ends in NULL */
  const char *const *values; /* a constant in SQL for each */
} DbaProcedureCall;

/* Whether the engine is one whose procedures the agent may ask to run. */
gboolean dba_guard_has_procedures (DbaGuard *self);

/* Blocks. Runs it once writes are allowed and the person approves, and commits. The request's sql
 * is not used. The reading has the procedure's first result, or no rows at all if it gave none.
 * Nothing shows where its values come from, so all of them are masked. */
DbaReading *dba_guard_call_procedure (DbaGuard *self, const DbaProcedureCall *call,
                                      const DbaGuardRequest *request, GCancellable *cancellable,
                                      GError **error);
