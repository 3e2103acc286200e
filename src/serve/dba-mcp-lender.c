#include "serve/dba-mcp-lender.h"

#include "base/dba-json.h"
#include "serve/dba-tool-json.h"
#include "serve/dba-unattended.h"
#include "tools/dba-reach.h"

/* It has no reach, and fetches no row that the model would not get. */
static DbaToolContext
make_context (const DbaMcpLender *self, GPtrArray *guards)
{
  DbaLimits limits;

  dba_core_get_limits (self->core, &limits);

  return (DbaToolContext){
    .guards = guards,
    .max_rows = limits.max_rows,
    .data_limit = limits.max_rows,
    .approver = dba_unattended_get_approver (dba_core_get_settings (self->core)),
    .is_outsider = TRUE,
  };
}

/* No flag of the server's allows a tool that needs a reach, so to a caller there is none such. */
static const DbaTool *
find_lent (const char *name)
{
  const DbaTool *tool = dba_tools_find (name);

  if (tool == NULL || tool->needs_conversation || tool->needs_no_database)
    return NULL;

  return dba_reach_check_access (NULL, tool->access, NULL) ? tool : NULL;
}

static void
add_tool (const DbaMcpLender *self, JsonArray *tools, const DbaTool *tool, JsonObject *schema)
{
  JsonObject *item = dba_json_array_add_object (tools);
  JsonObject *properties = dba_json_get_object (schema, "properties");

  /* A model that is offered an argument uses it. */
  json_object_remove_member (properties, "unmask");
  if (self->rights == DBA_CALLER_NAMES)
    json_object_remove_member (properties, "credentials");

  dba_json_set_string (item, "name", tool->name);
  dba_json_set_string (item, "description", tool->description);
  json_object_set_object_member (item, "inputSchema", json_object_ref (schema));
  json_object_set_boolean_member (dba_json_add_object (item, "annotations"), "readOnlyHint",
                                  tool->access == DBA_ACCESS_READ
                                      || tool->access == DBA_ACCESS_ROWS);
}

void
dba_mcp_lender_list_tools (const DbaMcpLender *self, GString *result)
{
  DbaToolContext context = make_context (self, self->guards);
  g_autoptr (JsonArray) declared = dba_tools_declare (&context, FALSE);
  g_autoptr (JsonArray) tools = json_array_new ();
  g_autoptr (JsonNode) node = json_node_init_array (json_node_alloc (), tools);

  for (guint i = 0; i < json_array_get_length (declared); i++)
    {
      JsonObject *declaration = json_array_get_object_element (declared, i);
      const DbaTool *tool = find_lent (dba_json_get_string (declaration, "name"));

      if (tool != NULL)
        add_tool (self, tools, tool, dba_json_get_object (declaration, "parameters"));
    }

  dba_json_append_node (g_string_append (result, "\"tools\":"), node);
}

static DbaToolResult *
run (const DbaMcpLender *self, const char *name, const char *arguments, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) guards = dba_caller_choose_databases (
      self->core, self->guards, self->rights, arguments, cancellable, &error);
  DbaToolContext context = make_context (self, guards);

  return guards != NULL ? dba_tools_run (&context, name, arguments, cancellable)
                        : dba_tool_result_new_failure (error);
}

gboolean
dba_mcp_lender_call_tool (const DbaMcpLender *self, const char *name, DbaJsonSpan arguments,
                          GString *result, GCancellable *cancellable)
{
  g_autofree char *text = dba_json_span_dup_text (arguments) ?: g_strdup ("{}");
  g_autoptr (DbaToolResult) outcome = NULL;
  g_autofree char *data = NULL;

  if (find_lent (name) == NULL)
    return FALSE;

  outcome = run (self, name, text, cancellable);
  data = outcome->error_code == NULL ? dba_tool_result_dup_data (outcome, TRUE) : NULL;

  g_string_append (result, "\"content\":[{\"type\":\"text\",\"text\":");
  dba_json_append_string (result, outcome->text, -1);
  g_string_append_printf (result, "}],\"isError\":%s", outcome->error_code ? "true" : "false");
  if (data != NULL)
    g_string_append_printf (result, ",\"structuredContent\":%s", data);

  return TRUE;
}
