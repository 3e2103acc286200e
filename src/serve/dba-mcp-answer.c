/* Up to 2025 a client agrees a version once, with "initialize". From 2026 there is no handshake,
 * and every request names its version. */

#include "config.h"

#include "serve/dba-mcp-answer.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"

#define STATELESS_VERSION "2026-07-28"
#define META "io.modelcontextprotocol/"
#define SERVER_INFO                                                                                \
  "{\"name\":\"dbagent\",\"title\":\"DB Agent\",\"version\":\"" PACKAGE_VERSION "\"}"
#define CAPABILITIES "\"capabilities\":{\"tools\":{}}"

/* The list of tools follows the owner's policy, which does not change while we run. */
#define CACHING "\"ttlMs\":3600000,\"cacheScope\":\"private\""

/* The newest first. */
static const char *const older_versions[] = { "2025-11-25", "2025-06-18", "2025-03-26",
                                              "2024-11-05", NULL };

static GString *
begin_reply (DbaJsonSpan id)
{
  GString *reply = g_string_new ("{\"jsonrpc\":\"2.0\",\"id\":");

  return id.text != NULL ? g_string_append_len (reply, id.text, id.length)
                         : g_string_append (reply, "null");
}

static char *
fail_with_data (DbaJsonSpan id, DbaRpcCode code, const char *message, const char *data)
{
  GString *reply = begin_reply (id);

  g_string_append_printf (reply, ",\"error\":{\"code\":%d,\"message\":", code);
  dba_json_append_string (reply, message, -1);
  if (data != NULL)
    g_string_append_printf (reply, ",\"data\":%s", data);

  return g_string_free (g_string_append (reply, "}}"), FALSE);
}

char *
dba_mcp_answer_failure (DbaJsonSpan id, DbaRpcCode code, const char *message)
{
  return fail_with_data (id, code, message, NULL);
}

static char *
refuse_version (DbaJsonSpan id, const char *version)
{
  g_autoptr (GString) data = g_string_new ("{\"supported\":[\"" STATELESS_VERSION "\"],");

  dba_json_append_string (g_string_append (data, "\"requested\":"), version, -1);

  return fail_with_data (id, DBA_RPC_UNSUPPORTED_VERSION, "Unsupported protocol version",
                         g_string_append_c (data, '}')->str);
}

/* The tools do not say which language a statement is to be in. */
static void
append_instructions (GString *result, const DbaMcpLender *lender)
{
  g_autoptr (GString) text =
      g_string_new ("Find tables with search_tables, and read them with query. Personal data "
                    "comes back masked. The databases are:");

  for (guint i = 0; i < lender->guards->len; i++)
    {
      DbaGuard *guard = lender->guards->pdata[i];

      g_string_append_printf (text, "\n- %s (%s)", dba_guard_get_name (guard),
                              dba_guard_get_engine (guard)->title);
    }

  dba_json_append_string (g_string_append (result, "\"instructions\":"), text->str, text->len);
}

static void
shake_hands (GString *result, const DbaMcpLender *lender, DbaJsonSpan params)
{
  g_autofree char *wanted = dba_json_span_dup_text (dba_json_span_get (params, "protocolVersion"));

  g_string_append_printf (
      result, "\"protocolVersion\":\"%s\"," CAPABILITIES ",\"serverInfo\":" SERVER_INFO ",",
      wanted != NULL && g_strv_contains (older_versions, wanted) ? wanted : older_versions[0]);
  append_instructions (result, lender);
}

static char *
answer (const DbaMcpLender *lender, DbaJsonSpan request, gboolean is_stateless,
        GCancellable *cancellable)
{
  DbaJsonSpan id = dba_json_span_get (request, "id");
  DbaJsonSpan method = dba_json_span_get (request, "method");
  DbaJsonSpan params = dba_json_span_get (request, "params");
  g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (params, "name"));
  g_autoptr (GString) reply = g_string_append (begin_reply (id), ",\"result\":{");

  if (is_stateless)
    g_string_append (reply, "\"resultType\":\"complete\",\"_meta\":{\"" META
                            "serverInfo\":" SERVER_INFO "},");

  if (dba_json_span_equals (method, "tools/call"))
    {
      if (!dba_mcp_lender_call_tool (lender, name ?: "", dba_json_span_get (params, "arguments"),
                                     reply, cancellable))
        return dba_mcp_answer_failure (id, DBA_RPC_INVALID_PARAMS, "There is no such tool");
    }
  else if (dba_json_span_equals (method, "tools/list"))
    dba_mcp_lender_list_tools (lender, g_string_append (reply, is_stateless ? CACHING "," : ""));
  else if (is_stateless && dba_json_span_equals (method, "server/discover"))
    append_instructions (g_string_append (reply, "\"supportedVersions\":[\"" STATELESS_VERSION
                                                 "\"]," CAPABILITIES "," CACHING ","),
                         lender);
  else if (!is_stateless && dba_json_span_equals (method, "initialize"))
    shake_hands (reply, lender, params);
  else if (is_stateless || !dba_json_span_equals (method, "ping"))
    return dba_mcp_answer_failure (id, DBA_RPC_NO_SUCH_METHOD, "There is no such method");

  return g_strconcat (reply->str, "}}", NULL);
}

char *
dba_mcp_answer (const DbaMcpLender *lender, DbaJsonSpan request, gboolean has_shaken_hands,
                GCancellable *cancellable)
{
  DbaJsonSpan id = dba_json_span_get (request, "id");
  DbaJsonSpan meta = dba_json_span_find (request, "params", "_meta", NULL);
  g_autofree char *version =
      dba_json_span_dup_text (dba_json_span_get (meta, META "protocolVersion"));

  if (version == NULL
      && (has_shaken_hands || dba_json_span_equals (dba_json_span_get (request, "method"), "ping")))
    return answer (lender, request, FALSE, cancellable);

  if (version == NULL
      || dba_json_span_get_type (dba_json_span_get (meta, META "clientCapabilities"))
             != DBA_JSON_OBJECT)
    return dba_mcp_answer_failure (id, DBA_RPC_INVALID_PARAMS,
                                   "Send \"initialize\" first, or give " META
                                   "protocolVersion and " META "clientCapabilities in _meta");

  return g_str_equal (version, STATELESS_VERSION) ? answer (lender, request, TRUE, cancellable)
                                                  : refuse_version (id, version);
}
