/* dbagent tool: one of the agent's tools, exactly as a model's call would run. */

#include "cli/dba-cli.h"

#include "app/dba-choice.h"
#include "app/dba-core-mcp.h"
#include "app/dba-core-reach.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "serve/dba-caller.h"
#include "serve/dba-tool-json.h"

#include <glib/gi18n.h>

static gboolean
list_tools (DbaCli *self, GError **error)
{
  g_autoptr (DbaResult) list = dba_output_new_list ("name arguments description");

  for (const DbaTool *const *tool = dba_tools_get_all (); *tool != NULL; tool++)
    {
      g_autoptr (GString) arguments = g_string_new (NULL);

      for (const DbaParam *param = (*tool)->params; param != NULL && param->name != NULL; param++)
        g_string_append_printf (arguments, param->required ? "%s " : "[%s] ", param->name);
      dba_output_add_item (list, (*tool)->name, g_strchomp (arguments->str), (*tool)->description);
    }

  return dba_output_print_list (list, self->options, error);
}

/* Only by the flag: a role that is saved for answers is not meant for scripts. */
static gboolean
apply_role (DbaCli *self, DbaLimits *limits, DbaToolContext *context, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autoptr (DbaRoute) route = NULL;
  DbaChoice choice;

  if (!dba_options_has (self->options, "role"))
    return TRUE;
  if (!dba_choice_load (&choice, settings, error))
    return FALSE;

  route = dba_route_new ("", &choice, NULL);
  dba_choice_fix_limits (settings, limits);
  context->data_limit = dba_limits_get_data_limit (limits, route);
  context->timeout_ms = route->role->timeout_ms;
  context->forbidding_role = dba_route_may_execute (route) ? NULL : route->role->title;

  return TRUE;
}

/* Where one is named it is opened all the same, so that the file tools keep away from it. */
static GPtrArray *
open_databases (DbaCli *self, GError **error)
{
  const DbaTool *tool = dba_tools_find (self->operands[0]);
  g_autofree char *fallback = NULL;

  if ((tool != NULL ? tool->needs_no_database
                    : g_str_has_prefix (self->operands[0], DBA_MCP_PREFIX))
      && !dba_options_has (self->options, "db") && !dba_options_has (self->options, "demo")
      && (fallback = dba_core_choose_database (self->core, NULL)) == NULL)
    return g_ptr_array_new ();

  return dba_cli_open_databases (self, NULL, error);
}

static GPtrArray *
choose_databases (DbaCli *self, const char *arguments, GError **error)
{
  g_autoptr (GPtrArray) named = NULL;

  if (!dba_caller_has_credentials (arguments) && (named = open_databases (self, error)) == NULL)
    return NULL;

  return dba_caller_choose_databases (self->core, named, DBA_CALLER_OWNER, arguments,
                                      self->cancellable, error);
}

static DbaToolResult *
call_tool (DbaCli *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) guards = NULL;
  g_autoptr (DbaReach) reach = NULL;
  g_autofree char *arguments = g_strdup (dba_options_get (self->options, "args") ?: "{}");
  DbaToolContext context = { 0 };
  DbaLimits limits;

  /* The system allows an argument 128 kB at most. */
  if (g_str_equal (arguments, "-"))
    {
      g_free (arguments);
      arguments = dba_cli_read_input (self, &error);
    }
  if (arguments == NULL || (guards = choose_databases (self, arguments, &error)) == NULL)
    return dba_tool_result_new_failure (error);

  dba_core_get_limits (self->core, &limits);
  reach = dba_core_load_reach (self->core);
  if (g_str_has_prefix (self->operands[0], DBA_MCP_PREFIX))
    reach->mcp = dba_core_open_mcp (self->core, self->cancellable);
  context = (DbaToolContext){
    .guards = guards,
    .max_rows = limits.max_rows,
    .data_limit = limits.data_limit,
    .approver = dba_terminal_get_approver (dba_core_get_settings (self->core)),
    .reach = reach,
    .is_outsider = TRUE,
  };
  if (!apply_role (self, &limits, &context, &error))
    return dba_tool_result_new_failure (error);

  return dba_tools_run (&context, self->operands[0], arguments, self->cancellable);
}

static gboolean
print_result (const DbaToolResult *result, GError **error)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_autofree char *data = dba_tool_result_dup_data (result, FALSE);

  g_string_printf (json, "{\"ok\":%s", result->error_code == NULL ? "true" : "false");
  dba_output_append_text (json, "text", result->text);

  dba_output_append_name (json, "data");
  g_string_append (json, data ?: "null");

  dba_output_append_name (json, "error");
  g_string_append (json, result->error_code != NULL ? "{" : "null");
  if (result->error_code != NULL)
    {
      dba_output_append_text (json, "code", result->error_code);
      dba_output_append_text (json, "message", result->error_message);
      g_string_append_c (json, '}');
    }

  return dba_output_print (g_string_append (json, "}\n")->str, error);
}

void
dba_cli_report_tool (DbaCli *self, const GError *error)
{
  g_autoptr (DbaToolResult) result = dba_tool_result_new_failure (error);

  if (self->operands[0] != NULL)
    print_result (result, NULL);
}

gboolean
dba_cli_run_tool (DbaCli *self, GError **error)
{
  const char *format = dba_options_get (self->options, "output") ?: "json";
  g_autoptr (DbaToolResult) result = NULL;
  DbaError code = DBA_ERROR_FAILED;

  if (self->operands[0] == NULL)
    return list_tools (self, error);
  if (!g_str_equal (format, "json"))
    return dba_fail_usage (error, _ ("A tool’s result is always JSON"));

  result = call_tool (self);
  if (!print_result (result, error))
    return FALSE;
  if (result->error_code == NULL)
    return TRUE;

  if (g_str_equal (result->error_code, "refused"))
    code = DBA_ERROR_REFUSED;
  else if (g_str_equal (result->error_code, "usage"))
    code = DBA_ERROR_USAGE;

  g_set_error_literal (error, DBA_ERROR, code, result->error_message);
  return FALSE;
}
