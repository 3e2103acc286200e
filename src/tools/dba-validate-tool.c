#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-validate.h"

/* A statement that is wrong is an answer, and not a failure of the tool. */
static gboolean
run_validate_query (const DbaInvocation *call, GError **error)
{
  const char *sql = dba_json_get_string (call->arguments, "sql");
  const DbaEngine *engine = dba_guard_get_engine (call->guard);
  DbaToolResult *result = call->result;
  g_autoptr (GError) failure = NULL;
  gboolean valid = dba_guard_validate (call->guard, sql, FALSE, call->cancellable, &failure);
  g_autofree char *message = valid ? NULL : dba_error_describe (failure);

  result->sql = g_strdup (sql);
  result->data = json_object_new ();
  result->data_is_masked = TRUE;
  json_object_set_boolean_member (result->data, "valid", valid);
  json_object_set_null_member (result->data, "error");
  dba_json_set_string (result->data, "error", message);
  dba_json_set_string (result->data, "dialect", engine->id);

  if (valid)
    {
      result->text =
          g_strdup_printf ("The statement is valid for %s. It was not run.", engine->title);
      return TRUE;
    }
  if (!g_error_matches (failure, DBA_ERROR, DBA_ERROR_QUERY))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  result->text = g_strdup_printf ("The statement is not valid for %s: %s", engine->title, message);
  result->advice = dba_repair_advise (call, sql, failure, NULL);
  dba_json_set_string (result->data, "advice", result->advice);

  return TRUE;
}

const DbaTool dba_validate_query_tool = {
  .name = "validate_query",
  .description = "Have the engine check a query or a write for mistakes, without running it.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The statement", .required = TRUE },
          { 0 },
      },
  .run = run_validate_query,
};
