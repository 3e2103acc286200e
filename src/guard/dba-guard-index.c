/* An index has no analysis of its own. A SELECT of its keys and its WHERE stands in for it, and
 * must pass as any read does. */

#include "guard/dba-guard-index.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"
#include "db/dba-engine-parts.h"
#include "db/dba-planner.h"
#include "db/dba-table-indexes.h"
#include "guard/dba-passage.h"

#include <glib/gi18n.h>
#include <string.h>

#define MEASURED_RUNS 5
#define MEASURING_BUDGET_US (3 * G_TIME_SPAN_SECOND)

typedef struct
{
  DbaGuard *guard;
  const DbaIndexRequest *request;
  GCancellable *cancellable;
  DbaCatalog *catalog; /* the part that is in scope */
  DbaCatalog *whole;

  DbaPassage *query;     /* or NULL */
  DbaPassage *statement; /* the CREATE INDEX, for the log alone; or NULL */
  DbaPassage *probe;     /* or NULL */
  DbaPassage *running;   /* whichever of those a failure would be about */
} Job;

static DbaPassage *
new_passage (Job *self, const char *sql)
{
  DbaIntent intent = self->request->by_person ? DBA_INTENT_OWN_READ : DBA_INTENT_READ;

  return sql != NULL ? dba_passage_new (self->guard, intent, sql, self->cancellable) : NULL;
}

static Job
begin_job (DbaGuard *guard, const DbaIndexRequest *request, GCancellable *cancellable)
{
  Job self = { guard, request, cancellable };

  self.query = new_passage (&self, request->sql);
  self.statement = new_passage (&self, request->index);
  self.running = self.statement ?: self.query;
  return self;
}

static void
end_job (Job *self)
{
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_clear_pointer (&self->whole, dba_catalog_unref);
  g_clear_pointer (&self->query, dba_passage_free);
  g_clear_pointer (&self->statement, dba_passage_free);
  g_clear_pointer (&self->probe, dba_passage_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, end_job)

/* A unique index that fails, or an expression, quotes the row at fault. */
static void
fail (Job *self, GError *failure, GError **error)
{
  if (self->running == self->statement && self->probe != NULL && self->probe->passed
      && !self->request->by_person)
    dba_passage_hide_error (self->probe, &failure);

  dba_passage_report (self->running, &failure);
  g_propagate_error (error, failure);
}

static DbaStatement
get_query (Job *self)
{
  if (self->query == NULL)
    return (DbaStatement){ 0 };

  return (DbaStatement){ self->query->sql, .timeout_ms = self->query->policy->timeout_ms
                                                             ?: self->request->timeout_ms };
}

/* Afresh, as an index made a moment ago must count. */
static gboolean
load_catalogs (Job *self, GError **error)
{
  self->whole = dba_connection_load_catalog (dba_guard_get_connection (self->guard), TRUE,
                                             self->cancellable, error);
  if (self->whole != NULL)
    self->catalog = self->request->by_person
                        ? dba_catalog_ref (self->whole)
                        : dba_guard_load_catalog (self->guard, FALSE, self->cancellable, error);

  return self->catalog != NULL;
}

/* Running it, for no rows, has the engine check the names inside expressions. */
static gboolean
check_probe (Job *self, const DbaIndexSpec *spec, GError **error)
{
  g_autofree char *sql = dba_index_spec_dup_probe (spec);
  g_autoptr (DbaResult) rows = NULL;

  g_clear_pointer (&self->probe, dba_passage_free);
  self->probe = new_passage (self, sql);
  if (dba_passage_check (self->probe, DBA_SESSION_READ, error))
    rows = dba_passage_fetch (self->probe, 0, error);

  dba_passage_release (self->probe);
  return rows != NULL;
}

static DbaIndexSpec *
vet_index (Job *self, GError **error)
{
  const DbaIndexGrammar *grammar = &dba_guard_get_engine (self->guard)->indexer->grammar;
  g_autoptr (DbaIndexSpec) spec = dba_index_spec_parse (grammar, self->statement->sql, error);
  g_autoptr (GError) failure = NULL;

  if (spec == NULL)
    return NULL;
  if (spec->name != NULL && strlen (spec->name) > grammar->max_name_bytes)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("An index’s name has at most %u bytes"),
                   grammar->max_name_bytes);
      return NULL;
    }
  if (dba_table_indexes_resolve (spec, self->catalog, &failure) != NULL)
    return check_probe (self, spec, error) ? g_steal_pointer (&spec) : NULL;

  /* What is out of scope gets the refusal that it would get in a query. */
  if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) || self->catalog == self->whole
      || check_probe (self, spec, error))
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static gboolean
check_is_query (const DbaTokens *tokens, GError **error)
{
  if (dba_tokens_are (tokens, 0, "SELECT WITH VALUES TABLE ("))
    return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("An index is tried on a SELECT"));
  dba_error_set_hint (error, _ ("Give the query itself, without EXPLAIN."));
  return FALSE;
}

static DbaSession *
admit_query (Job *self, GError **error)
{
  self->running = self->query;
  if (!dba_passage_admit (self->query, self->request->approver, error)
      || !check_is_query (self->query->tokens, error))
    return NULL;

  dba_passage_log_start (self->query, _ ("Planned, to try an index"));
  return g_steal_pointer (&self->query->session);
}

static DbaIndexAdvice *
advise (Job *self, GError **error)
{
  g_autoptr (DbaIndexSpec) spec = NULL;
  g_autoptr (DbaSession) session = NULL;
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);
  DbaIndexLab lab = { dba_guard_get_engine (self->guard), .cancellable = self->cancellable };

  if (!dba_engine_require (lab.engine, lab.engine->indexer != NULL, _ ("Index advice"), error)
      || !load_catalogs (self, error)
      || (self->statement != NULL && (spec = vet_index (self, error)) == NULL))
    return NULL;

  session = self->query != NULL ? admit_query (self, error)
                                : dba_connection_begin (dba_guard_get_connection (self->guard),
                                                        DBA_SESSION_READ, self->cancellable, error);
  if (session == NULL)
    return NULL;

  lab.session = session;
  lab.catalog = self->catalog;
  lab.query = get_query (self);
  lab.tests_values = self->request->by_person || policy->exposure != DBA_EXPOSURE_SCHEMA_ONLY;
  return dba_index_advice_new (&lab, self->whole, g_steal_pointer (&spec), error);
}

DbaIndexAdvice *
dba_guard_advise_index (DbaGuard *self, const DbaIndexRequest *request, GCancellable *cancellable,
                        GError **error)
{
  g_auto (Job) job = begin_job (self, request, cancellable);
  DbaIndexAdvice *advice = NULL;
  GError *failure = NULL;

  g_return_val_if_fail (request->sql != NULL || request->index != NULL, NULL);

  if ((advice = advise (&job, &failure)) == NULL)
    fail (&job, failure, error);

  return advice;
}

static void
enter_stage (Job *self, DbaIndexStage stage)
{
  if (self->request->stage != NULL)
    g_atomic_int_set (self->request->stage, stage);
}

/* The first run only warms the caches, unless there is no time for another. */
static gboolean
time_query (Job *self, DbaTiming *timing)
{
  gint64 deadline = g_get_monotonic_time () + MEASURING_BUDGET_US;
  DbaStatement query = get_query (self);
  g_autoptr (GError) failure = NULL;

  for (guint run = 0; run == 0 || (run <= MEASURED_RUNS && g_get_monotonic_time () < deadline);
       run++)
    {
      timing->n_runs = run == 1 ? 0 : timing->n_runs;
      if (!dba_timing_add_run (timing, self->query->session, &query, self->cancellable, &failure))
        break;
    }

  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    *timing = (DbaTiming){ { query.timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS }, 1, .timed_out = TRUE };
  else if (failure != NULL)
    *timing = (DbaTiming){ 0 };

  return failure == NULL;
}

/* A query that cannot be measured does not stand in the index's way. */
static void
measure (Job *self, DbaIndexStage stage, DbaMeasurement *measurement)
{
  DbaStatement query = { 0 };
  g_autoptr (GError) failure = NULL;
  gboolean is_quick = FALSE;

  enter_stage (self, stage);
  if (self->query == NULL)
    return;

  if (dba_passage_check (self->query, DBA_SESSION_READ, &failure))
    {
      dba_passage_log_start (self->query, _ ("Run several times, to measure an index"));
      is_quick = time_query (self, &measurement->timing) && measurement->timing.n_runs > 1;
    }

  /* A time-out ends the transaction. */
  if (failure == NULL && dba_passage_check (self->query, DBA_SESSION_READ, &failure))
    {
      query = get_query (self);
      measurement->plan =
          dba_planner_explain (dba_guard_get_engine (self->guard), self->query->session,
                               self->catalog, &query, is_quick, self->cancellable, &failure);
    }
  dba_passage_release (self->query);
}

static gboolean
check_permission (Job *self, GError **error)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (self->guard);

  if (self->request->by_person)
    return policy->allow_writes
           || dba_analysis_refuse (error, _ ("Allow writes in the connection's safety settings."),
                                   _ ("This connection is read-only"));

  return (policy->allow_writes && policy->allow_ddl == DBA_DDL_ON)
         || dba_analysis_refuse (
             error,
             _ ("The person can allow that in the connection's safety settings or with "
                "--allow-ddl=on and --allow-writes, or create it themselves."),
             _ ("The agent may not create indexes on this connection"));
}

static gboolean
ask (Job *self, const DbaIndexProposal *proposal, GError **error)
{
  g_autoptr (DbaApproval) approval =
      dba_approval_new (DBA_APPROVAL_INDEX, dba_guard_get_name (self->guard), proposal->statement);
  g_autofree char *effect = dba_index_proposal_dup_effect (proposal);

  if (proposal->evidence != DBA_EVIDENCE_NONE && !proposal->helps)
    dba_approval_warn (approval, "%s", effect);
  for (guint i = 0; i < proposal->notes->len; i++)
    dba_approval_warn (approval, "%s", (char *) proposal->notes->pdata[i]);

  g_free (self->statement->sql);
  self->statement->sql = g_strdup (proposal->statement);
  self->running = self->statement;
  return dba_passage_ask (self->statement, self->request->approver, approval, NULL, error)
         && dba_passage_log (self->statement, DBA_AUDIT_APPROVED, -1, NULL, error);
}

/* The policy, and what the names mean, may have changed while the person decided. */
static gboolean
build (Job *self, const DbaIndexProposal *proposal, DbaIndexOutcome *outcome, GError **error)
{
  DbaIndexBuild order = { dba_guard_get_connection (self->guard), proposal->spec,
                          proposal->statement, proposal->online, .cancellable = self->cancellable };
  gint64 start = g_get_monotonic_time ();

  if (!check_permission (self, error) || !check_probe (self, proposal->spec, error))
    return FALSE;

  enter_stage (self, DBA_INDEX_STAGE_BUILDING);
  order.timeout_ms =
      self->probe->policy->timeout_ms ?: self->request->timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS;
  outcome->built = dba_guard_get_engine (self->guard)->indexer->build (&order, error);
  outcome->build_us = g_get_monotonic_time () - start;
  if (outcome->built)
    dba_passage_log (self->statement, DBA_AUDIT_COMMITTED, -1, NULL, NULL);

  return outcome->built;
}

static void
refresh (Job *self)
{
  DbaCatalog *catalog =
      dba_connection_load_catalog (dba_guard_get_connection (self->guard), TRUE, NULL, NULL);

  g_clear_pointer (&catalog, dba_catalog_unref);
}

static gboolean
create (Job *self, DbaIndexOutcome *outcome, GError **error)
{
  gboolean is_dry =
      !self->request->by_person && self->statement->policy->allow_ddl == DBA_DDL_DRY_RUN;
  const DbaIndexProposal *proposal = NULL;

  if ((!is_dry && !check_permission (self, error))
      || (outcome->advice = advise (self, error)) == NULL)
    return FALSE;
  if (is_dry)
    return TRUE;

  proposal = outcome->advice->proposals->pdata[0];
  if (!ask (self, proposal, error))
    return FALSE;

  measure (self, DBA_INDEX_STAGE_MEASURING_BEFORE, &outcome->before);
  if (!build (self, proposal, outcome, error))
    return FALSE;

  refresh (self);
  measure (self, DBA_INDEX_STAGE_MEASURING_AFTER, &outcome->after);
  return TRUE;
}

DbaIndexOutcome *
dba_guard_create_index (DbaGuard *self, const DbaIndexRequest *request, GCancellable *cancellable,
                        GError **error)
{
  g_auto (Job) job = begin_job (self, request, cancellable);
  g_autoptr (DbaIndexOutcome) outcome = g_new0 (DbaIndexOutcome, 1);
  GError *failure = NULL;

  g_return_val_if_fail (request->index != NULL, NULL);

  if (create (&job, outcome, &failure))
    return g_steal_pointer (&outcome);

  fail (&job, failure, error);
  return NULL;
}

char *
dba_guard_read_index_progress (DbaGuard *self, const char *schema, const char *table,
                               double *fraction, GCancellable *cancellable)
{
  DbaConnection *connection = dba_guard_get_connection (self);
  const DbaIndexer *indexer = dba_connection_get_engine (connection)->indexer;
  const char *path = indexer != NULL ? indexer->progress_sql : NULL;
  g_autoptr (DbaSession) session = NULL;
  g_auto (GStrv) rows = NULL;

  if (path != NULL)
    session = dba_connection_begin (connection, DBA_SESSION_READ, cancellable, NULL);
  if (session != NULL)
    rows = dba_indexer_ask (session, path, schema, table, cancellable, NULL);
  if (rows == NULL || g_strv_length (rows) < 2)
    return NULL;

  *fraction = g_ascii_strtod (rows[1], NULL);
  return g_strdup (rows[0]);
}
