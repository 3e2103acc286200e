#pragma once

#include "db/dba-index-advice.h"
#include "db/dba-timing.h"
#include "guard/dba-guard.h"

/* Indexes, through a guard. These block, on any thread. For the agent, the errors are fit for the
 * model, and the plans are not: see dba_guard_mask_plan(). */

typedef enum
{
  DBA_INDEX_STAGE_CHECKING,
  DBA_INDEX_STAGE_MEASURING_BEFORE,
  DBA_INDEX_STAGE_BUILDING,
  DBA_INDEX_STAGE_MEASURING_AFTER,
} DbaIndexStage;

typedef struct
{
  const char *sql;    /* the query to speed up, or NULL */
  const char *index;  /* one CREATE INDEX, or NULL */
  gboolean by_person; /* audited, but not scoped */
  const DbaApprover *approver;
  guint timeout_ms; /* as in a DbaGuardRequest */
  int *stage;       /* NULL, or where the DbaIndexStage is set atomically */
} DbaIndexRequest;

/* Checks and tries the index; without one, suggests some for the query. It changes nothing. */
DbaIndexAdvice *dba_guard_advise_index (DbaGuard *self, const DbaIndexRequest *request,
                                        GCancellable *cancellable, GError **error);

/* The query at one moment. It has no runs and no plan where it could not be measured. */
typedef struct
{
  DbaTiming timing;
  DbaPlan *plan;
} DbaMeasurement;

typedef struct
{
  DbaIndexAdvice *advice; /* with the one proposal */
  gboolean built;         /* FALSE after a dry run */
  gint64 build_us;
  DbaMeasurement before, after;
} DbaIndexOutcome;

void dba_index_outcome_free (DbaIndexOutcome *self);

/* Has the approver agree to the exact statement, builds the index and refreshes the catalog. The
 * query, if there is one, is measured before and after. It needs writes to be allowed, and for the
 * agent DBA_DDL_ON; DBA_DDL_DRY_RUN stops before asking. Once built, an index is reported as built
 * even if the rest is cancelled. */
DbaIndexOutcome *dba_guard_create_index (DbaGuard *self, const DbaIndexRequest *request,
                                         GCancellable *cancellable, GError **error);

/* The engine's word for what a build on that table is doing, and how far that has come; or NULL. */
char *dba_guard_read_index_progress (DbaGuard *self, const char *schema, const char *table,
                                     double *fraction, GCancellable *cancellable);

/* Translated: "12 times faster", and the times behind that. NULL if nothing was measured. */
char *dba_index_outcome_dup_verdict (const DbaIndexOutcome *self);
char *dba_index_outcome_dup_figures (const DbaIndexOutcome *self);

/* The state of the tab that shows it. Without an @outcome, the tab tries @index on @sql; either of
 * those may be NULL. */
JsonObject *dba_index_tab_state_new (const char *sql, const char *index,
                                     const DbaIndexOutcome *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaIndexOutcome, dba_index_outcome_free)
