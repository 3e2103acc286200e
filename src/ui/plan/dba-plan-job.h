#pragma once

#include "db/dba-plan.h"
#include "guard/dba-guard.h"
#include "sql/dba-parameters.h"

/* Gets a plan on a thread: from a file, from text, or by explaining a statement of the person's.
 * Its maker fills in one of the three, and the job owns what it is given. */
typedef struct
{
  GFile *file;
  char *text;

  DbaGuard *guard;
  char *sql;          /* as written */
  GHashTable *values; /* what was typed for each parameter, or NULL */
  gboolean analyze;
  gboolean untimed;

  char *before_text; /* a second plan to read, or NULL */

  /* What came of it. */
  DbaPlan *plan;
  DbaPlan *before;
  JsonObject *stored; /* of an explained plan that is small enough to keep with its tab */
} DbaPlanJob;

/* Takes @self, which is then the data of the GTask that @callback gets. That returns no value. */
void dba_plan_job_start (DbaPlanJob *self, gpointer source, GCancellable *cancellable,
                         GAsyncReadyCallback callback);
