/* The tools that try an index out and build one. */

#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-index.h"
#include "guard/dba-guard-plan.h"
#include "sql/dba-tokens.h"

/* Of the budget, for each of the two plans. */
#define PLAN_SHARE 6

static const char *
get_argument (const DbaInvocation *call, const char *name)
{
  const char *text = dba_json_get_string (call->arguments, name);

  return text != NULL && *text != '\0' ? text : NULL;
}

static gboolean
is_definition (const DbaInvocation *call, const char *sql)
{
  const DbaEngine *engine = dba_guard_get_engine (call->guard);
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (engine->dialect, sql ?: "");

  return dba_tokens_are (tokens, 0, "CREATE");
}

/* The two are easily mixed up, and never mistakable. */
static DbaIndexRequest
begin_request (const DbaInvocation *call, gboolean needs_index)
{
  const char *sql = get_argument (call, "sql");
  const char *query = get_argument (call, "query");
  gboolean swapped =
      is_definition (call, query) || (!needs_index && query == NULL && !is_definition (call, sql));

  call->result->sql = g_strdup (sql ?: query);
  return (DbaIndexRequest){
    .sql = swapped ? sql : query,
    .index = swapped ? query : sql,
    .approver = call->context->approver,
    .timeout_ms = call->context->timeout_ms,
  };
}

static void
append_plan (const DbaInvocation *call, GString *text, const char *heading, const char *sql,
             DbaPlan *plan)
{
  g_autoptr (DbaPlan) masked = NULL;
  g_autoptr (GError) failure = NULL;
  g_autofree char *lines = NULL;

  if (plan != NULL)
    masked = dba_guard_mask_plan (call->guard, sql, plan, call->cancellable, &failure);
  if (masked == NULL)
    return;

  lines = dba_plan_to_text (masked, dba_tool_context_get_max_bytes (call->context) / PLAN_SHARE);
  g_string_append_printf (text, "\n%s:\n%s\n", heading, g_strchomp (lines));
}

static void
add_proposal (const DbaIndexProposal *proposal, GString *text, JsonObject *data)
{
  g_autofree char *effect = dba_index_proposal_dup_effect (proposal);
  JsonArray *notes = dba_json_add_array (data, "notes");

  g_string_append_printf (text, "\n%s\n%s", proposal->statement, effect);
  for (guint i = 0; i < proposal->notes->len; i++)
    {
      g_string_append_printf (text, " %s", (char *) proposal->notes->pdata[i]);
      json_array_add_string_element (notes, proposal->notes->pdata[i]);
    }
  g_string_append_c (text, '\n');

  dba_json_set_string (data, "statement", proposal->statement);
  dba_json_set_string (data, "covered_by", proposal->covered_by);
  json_object_set_boolean_member (data, "online", proposal->online);
  if (proposal->size_bytes >= 0)
    json_object_set_int_member (data, "size_bytes", proposal->size_bytes);
  if (proposal->evidence != DBA_EVIDENCE_NONE)
    {
      json_object_set_boolean_member (data, "helps", proposal->helps);
      json_object_set_double_member (data, "before", proposal->before);
      json_object_set_double_member (data, "after", proposal->after);
    }
}

static void
report_advice (const DbaInvocation *call, const DbaIndexAdvice *advice, const char *index,
               const char *opening)
{
  GString *text = g_string_new (opening);
  JsonObject *data = call->result->data = json_object_new ();
  JsonArray *proposals = dba_json_add_array (data, "proposals");

  g_string_append_printf (text, " %s\n", dba_evidence_get_description (advice->evidence));
  if (advice->proposals->len == 0)
    g_string_append_printf (text, "No index would clearly help this query (%u tried).\n",
                            advice->n_tried);
  else if (advice->proposals->len > 1)
    g_string_append (text, "Best first; one may be enough.\n");

  for (guint i = 0; i < advice->proposals->len; i++)
    add_proposal (advice->proposals->pdata[i], text, dba_json_array_add_object (proposals));
  append_plan (call, text, "Plan now", advice->sql, advice->plan);
  if (advice->proposals->len > 0)
    append_plan (call, text, advice->proposals->len > 1 ? "Plan with the first" : "Plan with it",
                 advice->sql, ((DbaIndexProposal *) advice->proposals->pdata[0])->plan);

  dba_json_set_string (data, "evidence", dba_evidence_get_name (advice->evidence));
  json_object_set_object_member (data, "tab", dba_index_tab_state_new (advice->sql, index, NULL));
  call->result->text = g_string_free (text, FALSE);
}

static gboolean
run_propose_index (const DbaInvocation *call, GError **error)
{
  DbaIndexRequest request = begin_request (call, FALSE);
  g_autoptr (DbaIndexAdvice) advice = NULL;

  if (request.sql == NULL && request.index == NULL)
    return dba_fail_usage (
        error, "Give the slow SELECT in \"query\", a CREATE INDEX in \"sql\", or both.");

  advice = dba_guard_advise_index (call->guard, &request, call->cancellable, error);
  if (advice != NULL)
    report_advice (call, advice, request.index, "Nothing was changed or timed.");

  return advice != NULL;
}

static gboolean
has_indexer (DbaGuard *guard)
{
  return dba_guard_get_engine (guard)->indexer != NULL;
}

const DbaTool dba_propose_index_tool = {
  .name = "propose_index",
  .description = "Find indexes for a slow query, or try yours on it. Changes nothing.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "query", DBA_PARAM_STRING, "The slow SELECT" },
          { "sql", DBA_PARAM_STRING, "A CREATE INDEX to check; leave out for suggestions" },
          { 0 },
      },
  .run = run_propose_index,
  .applies = has_indexer,
};

static void
report_outcome (const DbaInvocation *call, const DbaIndexOutcome *outcome)
{
  const DbaIndexProposal *proposal = outcome->advice->proposals->pdata[0];
  const char *sql = outcome->advice->sql;
  g_autofree char *verdict = dba_index_outcome_dup_verdict (outcome);
  g_autofree char *figures = dba_index_outcome_dup_figures (outcome);
  JsonObject *data = call->result->data = json_object_new ();
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "The index was built:\n%s\n", proposal->statement);
  if (verdict != NULL)
    {
      g_string_append_printf (text, "Measured: %s. %s\n", verdict, figures);
      json_object_set_double_member (data, "before_ms",
                                     dba_timing_get_median (&outcome->before.timing));
      json_object_set_double_member (data, "after_ms",
                                     dba_timing_get_median (&outcome->after.timing));
    }
  else
    g_string_append (text, "No query was measured, so claim no gain.\n");
  append_plan (call, text, "Plan now", sql, outcome->after.plan);

  json_object_set_double_member (data, "build_ms", outcome->build_us / 1000.0);
  json_object_set_object_member (data, "tab",
                                 dba_index_tab_state_new (sql, proposal->statement, outcome));
  g_free (call->result->sql);
  call->result->sql = g_strdup (proposal->statement);
  call->result->text = g_string_free (text, FALSE);
}

static gboolean
run_apply_ddl (const DbaInvocation *call, GError **error)
{
  DbaIndexRequest request = begin_request (call, TRUE);
  g_autoptr (DbaIndexOutcome) outcome = NULL;

  request.index = request.index ?: "";
  outcome = dba_guard_create_index (call->guard, &request, call->cancellable, error);
  if (outcome == NULL)
    return FALSE;

  if (outcome->built)
    report_outcome (call, outcome);
  else
    report_advice (call, outcome->advice, request.index, "Dry run: the index was not built.");
  json_object_set_boolean_member (call->result->data, "built", outcome->built);
  return TRUE;
}

const DbaTool dba_apply_ddl_tool = {
  .name = "apply_ddl",
  .description = "Build one index, once the person approves.",
  .access = DBA_ACCESS_DDL,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The CREATE INDEX", .required = TRUE },
          { "query", DBA_PARAM_STRING, "The slow SELECT, to time before and after" },
          { 0 },
      },
  .run = run_apply_ddl,
  .applies = has_indexer,
};
