#include "tools/dba-tool-private.h"

#include "base/dba-json.h"
#include "guard/dba-guard-procedure.h"

static void
report (const DbaInvocation *call, const DbaReading *reading)
{
  DbaToolResult *result = call->result;
  g_autofree char *table =
      reading->rows != NULL
          ? dba_reading_to_text (reading, dba_tool_context_get_max_bytes (call->context))
          : g_strdup ("It gave no rows.");

  result->text = g_strconcat ("The procedure ran, and was committed.\n", table, NULL);
  result->sql = g_strdup (reading->sql);
  result->masked_columns = g_strdupv (reading->masked_columns);
  g_set_object (&result->rows, reading->rows);
  g_set_object (&result->model_rows, reading->model_rows);
}

static gboolean
run_call_procedure (const DbaInvocation *call, GError **error)
{
  JsonArray *arguments = dba_json_get_array (call->arguments, "arguments");
  guint n_arguments = dba_json_array_get_length (arguments);
  g_autofree const char **names = g_new0 (const char *, n_arguments + 1);
  g_autofree const char **values = g_new0 (const char *, n_arguments + 1);
  const DbaProcedureCall wanted = { dba_json_get_string (call->arguments, "procedure"), names,
                                    values };
  const DbaGuardRequest request = dba_tool_context_make_request (call->context, NULL);
  g_autoptr (DbaReading) reading = NULL;

  for (guint i = 0; i < n_arguments; i++)
    {
      names[i] = dba_json_get_string (dba_json_array_get_object (arguments, i), "name");
      values[i] = dba_json_get_string (dba_json_array_get_object (arguments, i), "value");
    }

  reading = dba_guard_call_procedure (call->guard, &wanted, &request, call->cancellable, error);
  if (reading != NULL)
    report (call, reading);

  return reading != NULL;
}

const DbaTool dba_call_procedure_tool = {
  .name = "call_procedure",
  .description = "Run a stored procedure that the person asked for, in place of EXEC. "
                 "list_routines gives their parameters. The person approves it first.",
  .access = DBA_ACCESS_WRITE,
  .params =
      (const DbaParam[]){
          { "procedure", DBA_PARAM_STRING, "Its name", .required = TRUE },
          { "arguments", DBA_PARAM_OBJECTS, "Those that are not to take their defaults" },
          { "arguments.name", DBA_PARAM_STRING, "The parameter, such as @id", .required = TRUE },
          { "arguments.value", DBA_PARAM_STRING, "A constant in SQL: 42, 'text' or NULL",
            .required = TRUE },
          { 0 },
      },
  .run = run_call_procedure,
  .applies = dba_guard_has_procedures,
};
