#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "tools/dba-reach.h"
#include "tools/dba-table-tools.h"
#include "tools/mcp/dba-mcp-tools.h"

#include <string.h>

#define DEFAULT_MAX_BYTES 24000

/* Room for the lines that a tool adds round text that it has fitted to the budget itself. */
#define SLACK_BYTES 1000

/* What the row of a server's tool would say. */
#define MCP_TOOL .access = DBA_ACCESS_MCP, .needs_no_database = TRUE

gsize
dba_tool_context_get_max_bytes (const DbaToolContext *context)
{
  return context->max_bytes ?: DEFAULT_MAX_BYTES;
}

DbaCatalog *
dba_invocation_load_table (const DbaInvocation *call, const DbaTable **table, GError **error)
{
  const char *written = dba_json_get_string (call->arguments, "table");
  g_autoptr (DbaCatalog) catalog =
      dba_guard_load_catalog (call->guard, FALSE, call->cancellable, error);

  if (catalog != NULL && written != NULL
      && (*table = dba_catalog_find_table (catalog, written, error)) == NULL)
    return NULL;

  return g_steal_pointer (&catalog);
}

static gboolean
is_permitted (DbaGuard *guard, DbaAccess access)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  const DbaEngine *engine = dba_guard_get_engine (guard);

  if (access == DBA_ACCESS_DDL)
    return policy->allow_ddl == DBA_DDL_DRY_RUN
           || (policy->allow_ddl == DBA_DDL_ON && policy->allow_writes);
  if (access == DBA_ACCESS_WRITE)
    return policy->allow_writes && !engine->lacks_transactions;

  return access != DBA_ACCESS_SYSTEM_WRITE || policy->allow_writes;
}

/* A role that runs no queries may still work with files and skills. */
static gboolean
is_forbidden (const DbaToolContext *context, DbaAccess access, gboolean needs_no_database)
{
  return context->forbidding_role != NULL && access != DBA_ACCESS_READ
         && !(needs_no_database && access != DBA_ACCESS_ROWS && access != DBA_ACCESS_SHELL
              && access != DBA_ACCESS_MCP);
}

/* Within the databases, this only decides what is offered. The guard decides what runs. */
static gboolean
is_offered (const DbaToolContext *context, const DbaTool *tool)
{
  if (is_forbidden (context, tool->access, tool->needs_no_database)
      || !dba_reach_check_access (context->reach, tool->access, NULL)
      || (tool->only_for_outsiders && !context->is_outsider) || tool->only_by_name
      || (tool->needs_several && context->guards->len < 2))
    return FALSE;

  for (guint i = 0; i < context->guards->len; i++)
    {
      DbaGuard *guard = context->guards->pdata[i];

      if (is_permitted (guard, tool->access) && (tool->applies == NULL || tool->applies (guard)))
        return TRUE;
    }

  return tool->needs_no_database;
}

static GStrv
list_databases (const DbaToolContext *context)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < context->guards->len; i++)
    g_strv_builder_add (names, dba_guard_get_name (context->guards->pdata[i]));

  return g_strv_builder_end (names);
}

JsonArray *
dba_tools_declare (const DbaToolContext *context, gboolean only_essential)
{
  g_auto (GStrv) databases = context->guards->len > 1 ? list_databases (context) : NULL;
  JsonArray *declarations = json_array_new ();

  for (const DbaTool *const *tool = dba_tools_get_all (); *tool != NULL; tool++)
    if (is_offered (context, *tool) && ((*tool)->essential || !only_essential))
      {
        JsonObject *declaration = dba_json_array_add_object (declarations);

        dba_json_set_string (declaration, "name", (*tool)->name);
        dba_json_set_string (declaration, "description", (*tool)->description);
        json_object_set_object_member (
            declaration, "parameters",
            dba_tool_build_schema (*tool, (const char *const *) databases));
      }

  if (!only_essential && is_offered (context, &(DbaTool){ MCP_TOOL }))
    dba_mcp_tools_declare (context->reach, declarations);

  return declarations;
}

static const DbaTool *
choose_tool (const DbaToolContext *context, const char *name, GError **error)
{
  g_autoptr (GString) offered = NULL;

  if (dba_tools_find (name) != NULL)
    return dba_tools_find (name);

  offered = g_string_new (NULL);
  for (const DbaTool *const *tool = dba_tools_get_all (); *tool != NULL; tool++)
    if (is_offered (context, *tool))
      g_string_append_printf (offered, "%s%s", offered->len > 0 ? ", " : "", (*tool)->name);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "There is no tool named \"%s\".", name);
  if (offered->len > 0)
    dba_error_set_hint (error, "The tools are %s.", offered->str);

  return NULL;
}

DbaGuardRequest
dba_tool_context_make_request (const DbaToolContext *context, const char *sql)
{
  return (DbaGuardRequest){
    .sql = sql,
    .data_limit = context->data_limit,
    .max_rows = context->max_rows,
    .approver = context->approver,
    .timeout_ms = context->timeout_ms,
  };
}

static DbaGuard *
choose_database (const DbaToolContext *context, const char *name, GError **error)
{
  g_auto (GStrv) names = list_databases (context);
  g_autofree char *list = g_strjoinv (", ", names);

  for (guint i = 0; names[i] != NULL; i++)
    if (name == NULL || g_ascii_strcasecmp (names[i], name) == 0)
      return context->guards->pdata[i];

  if (names[0] == NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "No database is open.");
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                 "There is no database named \"%s\". The databases are: %s.", name, list);

  return NULL;
}

static gboolean
admit (const DbaInvocation *call, const DbaTool *tool, GError **error)
{
  g_autoptr (GError) refusal = NULL;

  if (!dba_reach_check_access (call->context->reach, tool->access, &refusal))
    {
      dba_invocation_log (call, DBA_AUDIT_REFUSED, tool->name, refusal->message, NULL);
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }
  if (!is_forbidden (call->context, tool->access, tool->needs_no_database))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
               "The person chose the role %s, which runs no queries.",
               call->context->forbidding_role);
  dba_error_set_hint (error, "Give them the statement in a ```sql block instead.");
  return FALSE;
}

static gboolean
invoke (DbaInvocation *call, const char *name, const char *text, GString *ignored, GError **error)
{
  g_autoptr (JsonObject) arguments = NULL;
  const DbaTool *tool = NULL;

  if (g_str_has_prefix (name, DBA_MCP_PREFIX))
    return admit (call, &(DbaTool){ .name = name, MCP_TOOL }, error)
           && dba_mcp_tools_run (call, name, text, error);

  tool = choose_tool (call->context, name, error);
  if (tool == NULL || !admit (call, tool, error)
      || (arguments = dba_tool_parse_arguments (tool, text, ignored, error)) == NULL)
    return FALSE;

  call->arguments = arguments;
  if (tool->needs_no_database)
    return tool->run (call, error);

  call->guard = choose_database (call->context, dba_json_get_string (arguments, "database"), error);
  if (call->guard == NULL)
    return FALSE;

  call->result->database = g_strdup (dba_guard_get_name (call->guard));
  call->result->driver = g_strdup (dba_guard_get_engine (call->guard)->id);

  if (tool->access == DBA_ACCESS_SYSTEM_WRITE && !is_permitted (call->guard, tool->access))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, "This connection is read-only.");
      dba_error_set_hint (error, "The person can allow writes in the connection's safety settings "
                                 "or with --allow-writes.");
      return FALSE;
    }
  if (!tool->run (call, error))
    return FALSE;

  dba_invocation_note_tables (call);
  return TRUE;
}

/* Cuts at the end of a line, unless that would lose most of the text. */
static void
cap (GString *text, gsize max_bytes)
{
  const char *end = NULL;

  if (text->len <= max_bytes + SLACK_BYTES)
    return;

  end = memrchr (text->str + max_bytes / 2, '\n', max_bytes / 2);
  g_string_truncate (text, (end ?: g_utf8_prev_char (text->str + max_bytes)) - text->str);
  g_string_append (text, "\n[The rest is cut for length. Ask for less.]");
}

DbaToolResult *
dba_tools_run (const DbaToolContext *context, const char *name, const char *arguments,
               GCancellable *cancellable)
{
  DbaToolResult *result = dba_tool_result_new ();
  DbaInvocation call = { .context = context, .result = result, .cancellable = cancellable };
  g_autoptr (GString) ignored = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  gint64 start = g_get_monotonic_time ();

  if (invoke (&call, name, arguments, ignored, &error))
    g_string_append (text, result->text);
  else
    {
      result->error_code = g_strdup (dba_error_get_name (error));
      result->error_message = dba_error_describe (error);
      g_string_append_printf (text, "Error: %s", result->error_message);
    }

  if (result->advice != NULL)
    g_string_append_printf (text, "\n%s", result->advice);
  if (ignored->len > 0)
    g_string_append_printf (text, "\nThe tool has no such argument, and ignored: %s", ignored->str);
  cap (text, dba_tool_context_get_max_bytes (context));

  g_free (result->text);
  result->text = g_strchomp (g_utf8_make_valid (text->str, text->len));
  result->elapsed_us = g_get_monotonic_time () - start;

  return result;
}
