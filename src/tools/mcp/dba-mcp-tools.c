#include "tools/mcp/dba-mcp-tools.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

/* Providers refuse a whole request over one schema that is not of an object. */
static JsonObject *
build_schema (const DbaMcpTool *tool)
{
  DbaJsonSpan given = dba_json_span_get (tool->listed, "inputSchema");
  JsonObject *schema =
      dba_json_parse_object (given.text ?: "", (gssize) given.length, NULL) ?: json_object_new ();

  dba_json_set_string (schema, "type", "object");
  if (dba_json_get_object (schema, "properties") == NULL)
    dba_json_add_object (schema, "properties");
  json_object_remove_member (schema, "$schema");
  return schema;
}

void
dba_mcp_tools_declare (const DbaReach *reach, JsonArray *declarations)
{
  for (guint i = 0; i < reach->mcp->tools->len; i++)
    {
      const DbaMcpTool *tool = reach->mcp->tools->pdata[i];
      JsonObject *declaration = dba_json_array_add_object (declarations);

      dba_json_set_string (declaration, "name", tool->name);
      dba_json_set_string (declaration, "description", tool->description);
      json_object_set_object_member (declaration, "parameters", build_schema (tool));
    }
}

static gboolean
refuse_name (const DbaMcpHub *hub, const char *name, GError **error)
{
  g_autoptr (GString) hint = g_string_new (NULL);

  for (guint i = 0; i < hub->problems->len; i++)
    g_string_append_printf (hint, "%s\n", (char *) hub->problems->pdata[i]);
  for (guint i = 0; i < hub->tools->len; i++)
    g_string_append_printf (hint, "%s%s", i > 0 ? ", " : "The MCP tools are ",
                            ((DbaMcpTool *) hub->tools->pdata[i])->name);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "There is no tool named \"%s\".", name);
  if (hint->len > 0)
    dba_error_set_hint (error, "%s", hint->str);
  return FALSE;
}

/* Returns: the object, laid out for a person, with every digit that the model wrote. */
static char *
tidy_arguments (const char *text, GError **error)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (text ?: "", -1));
  g_autofree char *inner = NULL;
  DbaJsonSpan span = { 0 };
  GString *tidy = NULL;

  /* Some providers encode them twice. */
  if (dba_json_span_parse (&span, *valid != '\0' ? valid : "{}", -1, NULL)
      && dba_json_span_get_type (span) == DBA_JSON_STRING)
    return tidy_arguments (inner = dba_json_span_dup_text (span), error);
  if (dba_json_span_get_type (span) != DBA_JSON_OBJECT)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           "The arguments are not a JSON object.");
      return NULL;
    }

  dba_json_span_append (span, tidy = g_string_new (NULL), TRUE);
  return g_string_free (tidy, FALSE);
}

static gboolean
permit (const DbaInvocation *call, const DbaMcpTool *tool, const char *arguments, GError **error)
{
  g_autoptr (DbaApproval) approval = dba_approval_new (DBA_APPROVAL_MCP, NULL, arguments);
  g_autofree char *what = g_strjoin (" ", tool->name, arguments, NULL);

  if (!call->context->reach->mcp->asks)
    return dba_invocation_log (call, DBA_AUDIT_TOOL, what, NULL, error);

  approval->question = g_strdup_printf (_ ("Call %s?"), tool->name);
  return dba_invocation_approve (call, approval, what, error);
}

static void
append_block (GString *text, DbaJsonSpan block)
{
  DbaJsonSpan resource = dba_json_span_get (block, "resource");
  DbaJsonSpan holder = resource.text != NULL ? resource : block;
  g_autofree char *own = dba_json_span_dup_text (dba_json_span_get (holder, "text"));
  g_autofree char *uri = dba_json_span_dup_text (dba_json_span_get (holder, "uri"));
  g_autofree char *type = dba_json_span_dup_text (dba_json_span_get (holder, "mimeType"));

  if (own != NULL)
    g_string_append_printf (text, "%s\n", own);
  else if (uri != NULL)
    g_string_append_printf (text, "[A resource: %s]\n", uri);
  else
    g_string_append_printf (text, "[Content that is not text is left out: %s]\n", type ?: "?");
}

static gboolean
take_result (const DbaInvocation *call, const char *json, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  DbaJsonSpan result = { 0 }, content, structured;

  dba_json_span_parse (&result, json, -1, NULL);
  content = dba_json_span_get (result, "content");
  structured = dba_json_span_get (result, "structuredContent");
  for (DbaJsonSpan block = { 0 }; dba_json_span_next (content, NULL, &block);)
    append_block (text, block);
  if (text->len == 0 && structured.text != NULL)
    dba_json_span_append (structured, text, FALSE);

  if (dba_json_span_equals (dba_json_span_get (result, "isError"), "true"))
    {
      g_autofree char *message =
          dba_excerpt (text->len > 0 ? g_strchomp (text->str) : "It failed.", 8000);

      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, message);
      return FALSE;
    }

  call->result->text = g_strdup (text->len > 0 ? text->str : "It succeeded, and gave nothing.");
  return TRUE;
}

gboolean
dba_mcp_tools_run (const DbaInvocation *call, const char *name, const char *arguments,
                   GError **error)
{
  const DbaMcpHub *hub = call->context->reach->mcp;
  const DbaMcpTool *tool = dba_mcp_hub_find (hub, name);
  g_autofree char *tidy = NULL, *json = NULL;
  g_autoptr (GError) failure = NULL;
  const DbaMcpEntry *entry = NULL;

  if (tool == NULL)
    return refuse_name (hub, name, error);
  if ((tidy = tidy_arguments (arguments, error)) == NULL || !permit (call, tool, tidy, error))
    return FALSE;

  entry = dba_mcp_client_get_entry (tool->client);
  json = dba_mcp_client_call (tool->client, tool->listed, (DbaJsonSpan){ tidy, strlen (tidy) },
                              hub->timeout_ms, call->cancellable, &failure);
  if (json != NULL && take_result (call, json, &failure))
    return TRUE;

  dba_mcp_entry_hide_secrets (entry, failure);
  if (json != NULL || dba_error_is_cancelled (failure))
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (g_error_matches (failure, DBA_ERROR, DBA_ERROR_QUERY))
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, "The server \"%s\" refused: %s", entry->name,
                 failure->message);
  else
    g_set_error (error, failure->domain, failure->code,
                 "The server \"%s\" failed, and the call may or may not have taken effect. %s",
                 entry->name, failure->message);
  return FALSE;
}
