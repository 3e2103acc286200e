/* The tool that shows how a statement runs. */

#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-plan.h"

#include <glib/gi18n.h>

/* The tab holds the plan itself, so that opening it runs nothing. Each call has its own. */
static JsonObject *
describe (const DbaExplanation *explanation, gboolean analyze)
{
  JsonObject *data = json_object_new ();
  JsonObject *plan = dba_plan_to_json (explanation->plan);
  JsonObject *tab = dba_json_add_object (data, "tab");
  g_autofree char *key = g_uuid_string_random ();

  dba_json_set_string (tab, "kind", "plan");
  dba_json_set_string (tab, "title", _ ("Plan"));
  dba_json_set_string (tab, "key", key);
  dba_json_set_string (tab, "sql", explanation->sql);
  json_object_set_boolean_member (tab, "analyze", analyze);
  json_object_set_object_member (tab, "plan", json_object_ref (plan));
  json_object_set_object_member (data, "plan", plan);
  return data;
}

static gboolean
run_explain_query (const DbaInvocation *call, GError **error)
{
  const DbaToolContext *context = call->context;
  const char *sql = dba_json_get_string (call->arguments, "sql");
  gboolean asked = dba_json_get_boolean (call->arguments, "analyze", FALSE);
  gboolean analyze = asked && context->forbidding_role == NULL;
  DbaGuardRequest request = { sql, .approver = context->approver,
                              .timeout_ms = context->timeout_ms };
  DbaToolResult *result = call->result;
  g_autoptr (DbaExplanation) explanation = NULL;
  g_autofree char *plan = NULL;
  GString *text = NULL;
  GError *failure = NULL;

  result->sql = g_strdup (sql);
  explanation = dba_guard_explain (call->guard, &request, analyze, call->cancellable, &failure);
  if (explanation == NULL)
    {
      result->advice = dba_repair_advise (call, sql, failure, NULL);
      g_propagate_error (error, failure);
      return FALSE;
    }

  text = g_string_new (NULL);
  if (!g_str_has_suffix (sql, explanation->sql))
    g_string_append_printf (text, "The person changed the statement to:\n%s\n\n", explanation->sql);
  if (asked && !analyze)
    g_string_append_printf (text,
                            "Analyze was refused: the person chose the role %s, which runs no "
                            "queries.\n",
                            context->forbidding_role);
  plan = dba_plan_to_text (explanation->model_plan, dba_tool_context_get_max_bytes (context));
  result->text = g_string_free (g_string_append (text, plan), FALSE);

  g_free (result->sql);
  result->sql = g_strdup (explanation->sql);
  result->data = describe (explanation, analyze);
  return TRUE;
}

static gboolean
has_planner (DbaGuard *guard)
{
  return dba_guard_get_engine (guard)->planner != NULL;
}

const DbaTool dba_explain_query_tool = {
  .name = "explain_query",
  .description = "Show how the database runs one read-only statement, with findings on what slows "
                 "it. The person sees the plan too.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The statement, without EXPLAIN", .required = TRUE },
          { "analyze", DBA_PARAM_BOOLEAN, "Also run it, for real times and row counts" },
          { 0 },
      },
  .run = run_explain_query,
  .applies = has_planner,
};
