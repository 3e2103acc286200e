/* Plans: the agent's, which are scoped and masked, and the person's own. */

#include "guard/dba-guard-plan.h"

#include "base/dba-error.h"
#include "db/dba-engine-parts.h"
#include "db/dba-planner.h"
#include "guard/dba-passage.h"
#include "guard/dba-plan-masking.h"

#include <glib/gi18n.h>

#define READS "SELECT VALUES TABLE WITH ( FROM PIVOT UNPIVOT"
#define WRITES "INSERT UPDATE DELETE REPLACE MERGE"

void
dba_explanation_free (DbaExplanation *self)
{
  g_free (self->sql);
  g_clear_pointer (&self->plan, dba_plan_unref);
  g_clear_pointer (&self->model_plan, dba_plan_unref);
  g_free (self);
}

/* What is dropped never runs, and what is left is checked like any statement. */
static const char *
skip_explain (DbaGuard *guard, const char *sql)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (dba_guard_get_engine (guard)->dialect, sql, NULL);

  if (tokens == NULL || !dba_dialect_is_sql (tokens->dialect)
      || !dba_tokens_are (tokens, 0, "EXPLAIN ANALYZE DESCRIBE DESC"))
    return sql;

  for (guint i = 1; i < tokens->length; i = dba_tokens_skip (tokens, i))
    if (dba_tokens_are (tokens, i + dba_tokens_are (tokens, i, "("), READS " " WRITES))
      return dba_tokens_get (tokens, i)->start;

  return sql;
}

/* SHOW and PRAGMA pass as reads, but have no plan; and SQLite runs some PRAGMAs as it compiles. */
static gboolean
check (DbaPassage *passage, GError **error)
{
  if (!dba_passage_check (passage, DBA_SESSION_READ, error))
    return FALSE;
  if (!dba_dialect_is_sql (passage->tokens->dialect) || dba_tokens_are (passage->tokens, 0, READS))
    return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                       _ ("This statement has no plan: only a query has one"));
  return FALSE;
}

static gboolean
admit (DbaPassage *passage, const DbaApprover *approver, gboolean analyze, GError **error)
{
  g_autoptr (DbaApproval) approval = NULL;
  g_autofree char *edited = NULL;

  if (!check (passage, error))
    return FALSE;
  if (!passage->policy->approve_reads)
    return TRUE;

  approval =
      dba_approval_new (DBA_APPROVAL_READ, dba_guard_get_name (passage->guard), passage->sql);
  dba_approval_warn (approval, "%s",
                     analyze
                         ? _ ("It would run to be measured. The model sees its plan, not its rows.")
                         : _ ("It would be planned, not run. The model sees its plan."));
  if (!dba_passage_ask (passage, approver, approval, &edited, error))
    return FALSE;

  if (edited != NULL)
    {
      g_free (passage->sql);
      passage->sql = g_strdup (skip_explain (passage->guard, edited));
    }
  dba_passage_log (passage, DBA_AUDIT_APPROVED, -1, NULL, NULL);
  return check (passage, error);
}

/* Before a session is taken, since this needs one too. A plan can do without. */
static DbaCatalog *
load_catalog (DbaGuard *guard, GCancellable *cancellable)
{
  return dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, cancellable, NULL);
}

static DbaPlan *
explain (DbaPassage *passage, DbaCatalog *catalog, DbaStatement statement, gboolean analyze,
         GError **error)
{
  const DbaEngine *engine = dba_guard_get_engine (passage->guard);
  DbaPlan *plan = NULL;

  if (!dba_engine_require (engine, engine->planner != NULL, _ ("A plan"), error))
    return NULL;

  dba_passage_log_start (passage, analyze ? "EXPLAIN ANALYZE" : "EXPLAIN");
  statement.sql = passage->sql;
  plan = dba_planner_explain (engine, passage->session, catalog, &statement, analyze,
                              passage->cancellable, error);
  dba_passage_release (passage);
  if (plan == NULL && passage->analysis != NULL)
    dba_passage_explain_error (passage, error);

  return plan;
}

static DbaPlan *
mask (DbaPassage *passage, DbaPlan *plan, GError **error)
{
  DbaExposure exposure = passage->policy->exposure;
  DbaVerdict verdict = DBA_VERDICT_MASKED;

  dba_passage_release (passage);
  if (exposure == DBA_EXPOSURE_ALL_ROWS)
    return dba_plan_ref (plan);

  if (exposure == DBA_EXPOSURE_MASKED_ROWS)
    {
      dba_passage_sample (passage);
      verdict = dba_findings_judge (dba_guard_get_findings (passage->guard), passage->policy,
                                    passage->analysis->reads);
    }

  /* A sample that was cut short has cleared nothing. */
  if (g_cancellable_set_error_if_cancelled (passage->cancellable, error))
    return NULL;

  return dba_plan_mask (plan, passage->tokens, verdict >= DBA_VERDICT_UNSAMPLED, error);
}

DbaExplanation *
dba_guard_explain (DbaGuard *self, const DbaGuardRequest *request, gboolean analyze,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = load_catalog (self, cancellable);
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_READ, skip_explain (self, request->sql), cancellable);
  g_autoptr (DbaExplanation) explanation = g_new0 (DbaExplanation, 1);
  GError *failure = NULL;

  if (admit (passage, request->approver, analyze, &failure))
    {
      DbaStatement statement = { .timeout_ms = passage->policy->timeout_ms ?: request->timeout_ms };

      explanation->sql = g_strdup (passage->sql);
      explanation->plan = explain (passage, catalog, statement, analyze, &failure);
      if (explanation->plan == NULL)
        dba_passage_hide_error (passage, &failure);
      else if ((explanation->model_plan = mask (passage, explanation->plan, &failure)) != NULL)
        return g_steal_pointer (&explanation);
    }

  dba_passage_fail (passage, failure, error);
  return NULL;
}

DbaPlan *
dba_guard_mask_plan (DbaGuard *self, const char *sql, DbaPlan *plan, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_READ, skip_explain (self, sql), cancellable);

  return check (passage, error) ? mask (passage, plan, error) : NULL;
}

/* A person who may write may also see a write's plan. It is never run for that. */
static gboolean
admit_own (DbaPassage *passage, gboolean analyze, GError **error)
{
  g_autoptr (DbaTokens) tokens =
      dba_tokens_new (dba_guard_get_engine (passage->guard)->dialect, passage->sql, error);

  if (tokens == NULL)
    return FALSE;
  if (!dba_tokens_are (tokens, dba_tokens_find_verb (tokens, 0), WRITES)
      || !(analyze || passage->policy->allow_writes))
    return check (passage, error);

  if (analyze)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("Only a read can be analyzed, since analyzing runs the statement"));
      dba_error_set_hint (error, _ ("Where writes are allowed, a write can be explained without "
                                    "being run."));
      return FALSE;
    }

  passage->session = dba_connection_begin (dba_guard_get_connection (passage->guard),
                                           DBA_SESSION_WRITE, passage->cancellable, error);
  return passage->session != NULL;
}

DbaPlan *
dba_guard_explain_own (DbaGuard *self, const DbaStatement *statement, gboolean analyze,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCatalog) catalog = load_catalog (self, cancellable);
  g_autoptr (DbaPassage) passage =
      dba_passage_new (self, DBA_INTENT_OWN_READ, skip_explain (self, statement->sql), cancellable);
  DbaStatement timed = *statement;
  GError *failure = NULL;
  DbaPlan *plan = NULL;

  timed.timeout_ms = timed.timeout_ms ?: passage->policy->timeout_ms;
  if (admit_own (passage, analyze, &failure))
    plan = explain (passage, catalog, timed, analyze, &failure);
  if (plan == NULL)
    dba_passage_fail (passage, failure, error);

  return plan;
}
