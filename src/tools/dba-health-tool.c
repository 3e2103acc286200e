#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-health.h"

#include <glib/gi18n.h>

#define CLOSING                                                                                    \
  "\nNothing was changed. In statements, ? stands for a hidden value. Give each fix with its "     \
  "evidence and trade-off, and say what was not checked."
#define SCOPED " Only tables in scope, and statements on them, are covered."

static gboolean
run_performance_report (const DbaInvocation *call, GError **error)
{
  DbaHealthOptions options = { .deep = dba_json_get_boolean (call->arguments, "deep", FALSE),
                               .timeout_ms = call->context->timeout_ms };
  g_autoptr (DbaHealthReport) report = dba_guard_check_health (
      call->guard, &options, call->context->approver, call->cancellable, error);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (call->guard);
  gsize max_bytes = dba_tool_context_get_max_bytes (call->context);
  g_autofree char *text = NULL;
  g_autofree char *json = NULL;
  JsonObject *tab = NULL;

  if (report == NULL)
    return FALSE;

  text = dba_health_report_to_text (report, "markdown",
                                    max_bytes - MIN (max_bytes / 2, strlen (CLOSING SCOPED)));
  call->result->text = g_strconcat (
      text, CLOSING, policy->scope != NULL && policy->scope[0] != NULL ? SCOPED : "", NULL);

  json = dba_health_report_to_json (report, FALSE);
  if ((call->result->data = dba_json_parse_object (json, -1, error)) == NULL)
    return FALSE;

  tab = dba_json_add_object (call->result->data, "tab");
  dba_json_set_string (tab, "kind", "health");
  dba_json_set_string (tab, "title", _ ("Health"));
  return TRUE;
}

static gboolean
has_doctor (DbaGuard *guard)
{
  return dba_guard_get_engine (guard)->doctor != NULL;
}

const DbaTool dba_performance_report_tool = {
  .name = "performance_report",
  .description =
      "Check the database's health: invalid, missing, unused and duplicate indexes, slow "
      "and blocked statements, cache, bloat and statistics. Gives ranked findings with "
      "SQL. Start here when something is slow and no statement is named.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "deep", DBA_PARAM_BOOLEAN, "Also read the data to measure fragmentation; slower" },
          { 0 },
      },
  .run = run_performance_report,
  .applies = has_doctor,
};
