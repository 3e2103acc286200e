/* Up to 2025 the protocol begins with "initialize". From 2026 it has no handshake, and each request
 * says which version it is in. Messages stay text throughout, as json-glib would round numbers. */

#include "config.h"

#include "tools/mcp/dba-mcp-session.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "tools/mcp/dba-mcp-transport.h"

#include <glib/gi18n.h>

#define STATELESS_VERSION "2026-07-28"
#define UNSUPPORTED_VERSION_CODE "-32022"
#define CLIENT_INFO "{\"name\":\"dbagent\",\"version\":\"" PACKAGE_VERSION "\"}"
#define META                                                                                       \
  "\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"" STATELESS_VERSION "\","              \
  "\"io.modelcontextprotocol/clientCapabilities\":{},"                                             \
  "\"io.modelcontextprotocol/clientInfo\":" CLIENT_INFO "}"

/* Some older servers pass over a method that they do not know in silence. */
#define PROBE_MS 3000
#define NOTICE_MS 500
#define MAX_PAGES 100
#define MAX_LIST_BYTES 32000000
#define MAX_ROUNDS 10

/* The newest first. */
static const char *const handshake_versions[] = { "2025-11-25", "2025-06-18", "2025-03-26",
                                                  "2024-11-05", NULL };

struct _DbaMcpSession
{
  const DbaMcpEntry *entry;
  DbaMcpTransport *transport;
  char *version; /* NULL during the handshake */
  gboolean has_tools;
  gint64 last_id;
};

static gboolean
is_stateless (DbaMcpSession *self)
{
  return g_strcmp0 (self->version, STATELESS_VERSION) == 0;
}

static DbaJsonSpan
to_span (const char *json)
{
  DbaJsonSpan span = { 0 };

  if (json != NULL)
    dba_json_span_parse (&span, json, -1, NULL);
  return span;
}

static void
add_header (GPtrArray *headers, const char *name, const char *value)
{
  gboolean is_plain = g_regex_match_simple ("^(?!=\\?base64\\?)(?! )[ -~]*(?<! )\\z", value, 0, 0);
  g_autofree char *encoded = g_base64_encode ((const guchar *) value, strlen (value));

  g_ptr_array_add (headers, g_strdup (name));
  g_ptr_array_add (headers,
                   is_plain ? g_strdup (value) : g_strdup_printf ("=?base64?%s?=", encoded));
}

static GPtrArray *
new_headers (DbaMcpSession *self, const char *method)
{
  GPtrArray *headers = g_ptr_array_new_with_free_func (g_free);

  if (self->version != NULL)
    add_header (headers, "MCP-Protocol-Version", self->version);
  if (is_stateless (self))
    add_header (headers, "Mcp-Method", method);
  return headers;
}

static gboolean
notify (DbaMcpSession *self, const char *method, const char *members, GCancellable *cancellable,
        GError **error)
{
  g_autoptr (GPtrArray) headers = new_headers (self, method);
  g_autofree char *text =
      g_strdup_printf ("{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":{%s}}", method, members);
  g_autofree char *sent = self->transport->send (
      self->transport, &(DbaMcpMessage){ text, 0, headers }, cancellable, error);

  return sent != NULL;
}

static char *
unwrap (const char *reply, GError **error)
{
  DbaJsonSpan whole = to_span (reply);
  DbaJsonSpan result = dba_json_span_get (whole, "result");
  g_autofree char *code =
      dba_json_span_dup_text (dba_json_span_find (whole, "error", "code", NULL));
  g_autofree char *message =
      dba_json_span_dup_text (dba_json_span_find (whole, "error", "message", NULL));
  g_autofree char *shown = dba_excerpt (message ?: _ ("Its reply has no result."), 2000);

  if (dba_json_span_get_type (result) == DBA_JSON_OBJECT)
    return g_strndup (result.text, result.length);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, shown);
  dba_error_set_details (error, code, 0);
  return NULL;
}

/* @members go between the braces of its params. @own_headers may be NULL. Returns: the result. */
static char *
request (DbaMcpSession *self, const char *method, const char *members, GPtrArray *own_headers,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) usual_headers = new_headers (self, method);
  gint64 id = ++self->last_id;
  g_autofree char *text = g_strdup_printf (
      "{\"jsonrpc\":\"2.0\",\"id\":%" G_GINT64_FORMAT ",\"method\":\"%s\",\"params\":{%s%s%s}}", id,
      method, is_stateless (self) ? META : "", is_stateless (self) && *members ? "," : "", members);
  DbaMcpMessage message = { text, id, own_headers ?: usual_headers };
  g_autofree char *reply = self->transport->send (self->transport, &message, cancellable, error);

  return reply != NULL ? unwrap (reply, error) : NULL;
}

static void
set_version (DbaMcpSession *self, const char *version)
{
  g_free (self->version);
  self->version = g_strdup (version);
}

static void
read_capabilities (DbaMcpSession *self, const char *result)
{
  self->has_tools =
      dba_json_span_find (to_span (result), "capabilities", "tools", NULL).text != NULL;
}

static gboolean
discover (DbaMcpSession *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *result = NULL;
  DbaJsonSpan versions;

  set_version (self, STATELESS_VERSION);
  if ((result = request (self, "server/discover", "", NULL, cancellable, error)) == NULL)
    return FALSE;

  read_capabilities (self, result);
  versions = dba_json_span_get (to_span (result), "supportedVersions");
  for (DbaJsonSpan version = { 0 }; dba_json_span_next (versions, NULL, &version);)
    if (dba_json_span_equals (version, STATELESS_VERSION))
      return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY,
                       _ ("It speaks no version of the protocol that we know."));
  return FALSE;
}

static gboolean
shake_hands (DbaMcpSession *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *members =
      g_strdup_printf ("\"protocolVersion\":\"%s\",\"capabilities\":{},\"clientInfo\":" CLIENT_INFO,
                       handshake_versions[0]);
  g_autofree char *result = NULL;
  g_autofree char *version = NULL;

  set_version (self, NULL);
  if ((result = request (self, "initialize", members, NULL, cancellable, error)) == NULL)
    return FALSE;

  read_capabilities (self, result);
  self->version = dba_json_span_dup_text (dba_json_span_get (to_span (result), "protocolVersion"));
  if (g_strv_contains (handshake_versions, self->version ?: ""))
    return notify (self, "notifications/initialized", "", cancellable, error);

  version = dba_excerpt (self->version ?: "", DBA_EXCERPT_NAME);
  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
               _ ("It speaks version “%s” of the protocol, which we do not know."), version);
  return FALSE;
}

static gboolean
start (DbaMcpSession *self, GError **error)
{
  if (self->transport != NULL)
    self->transport->free (self->transport);

  self->transport = self->entry->is_http ? dba_mcp_http_new (self->entry)
                                         : dba_mcp_stdio_new (self->entry, error);
  return self->transport != NULL;
}

static gboolean
negotiate (DbaMcpSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaDeadline) probe = dba_deadline_new (PROBE_MS, cancellable);
  g_autoptr (GError) failure = NULL;

  if (discover (self, self->entry->is_http ? cancellable : dba_deadline_get_cancellable (probe),
                &failure))
    return TRUE;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  /* Other older servers crash on it. */
  if ((self->entry->is_http || g_error_matches (failure, DBA_ERROR, DBA_ERROR_DISCONNECTED))
      && !start (self, error))
    return FALSE;

  g_clear_error (&failure);
  if (shake_hands (self, cancellable, &failure))
    return TRUE;

  /* A new one that was slow to start has read the probe after all, and holds us to it. */
  if (g_strcmp0 (dba_error_get_engine_code (failure), UNSUPPORTED_VERSION_CODE) == 0)
    return discover (self, cancellable, error);

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

DbaMcpSession *
dba_mcp_session_open (const DbaMcpEntry *entry, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaMcpSession) self = g_new0 (DbaMcpSession, 1);

  self->entry = entry;
  return start (self, error) && negotiate (self, cancellable, error) ? g_steal_pointer (&self)
                                                                     : NULL;
}

void
dba_mcp_session_free (DbaMcpSession *self)
{
  if (self->transport != NULL)
    self->transport->free (self->transport);
  g_free (self->version);
  g_free (self);
}

const char *
dba_mcp_session_get_version (DbaMcpSession *self)
{
  return self->version;
}

static void
append_member (GString *members, const char *name, DbaJsonSpan value)
{
  g_string_append_printf (members, "%s\"%s\":", members->len > 0 ? "," : "", name);
  dba_json_span_append (value, members, FALSE);
}

char *
dba_mcp_session_list_tools (DbaMcpSession *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) members = g_string_new (NULL);
  g_autoptr (GString) all = g_string_new ("[");
  gboolean has_more = self->has_tools;

  for (guint page = 0; has_more && page < MAX_PAGES && all->len < MAX_LIST_BYTES; page++)
    {
      g_autofree char *result =
          request (self, "tools/list", members->str, NULL, cancellable, error);
      DbaJsonSpan tools = dba_json_span_get (to_span (result), "tools");
      DbaJsonSpan cursor = dba_json_span_get (to_span (result), "nextCursor");

      if (result == NULL)
        return NULL;

      for (DbaJsonSpan tool = { 0 }; dba_json_span_next (tools, NULL, &tool);)
        dba_json_span_append (tool, g_string_append (all, all->len > 1 ? "," : ""), FALSE);
      has_more =
          dba_json_span_get_type (cursor) == DBA_JSON_STRING && !dba_json_span_equals (cursor, "");
      if (has_more)
        append_member (g_string_truncate (members, 0), "cursor", cursor);
    }

  if (!has_more)
    return g_strconcat (all->str, "]", NULL);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("Its list of tools does not end."));
  return NULL;
}

/* A schema may ask for arguments to be repeated as headers, for a gateway to route by. */
static void
mirror_arguments (GPtrArray *headers, DbaJsonSpan schema, DbaJsonSpan value)
{
  DbaJsonSpan properties = dba_json_span_get (schema, "properties");
  g_autofree char *token = dba_json_span_dup_text (dba_json_span_get (schema, "x-mcp-header"));
  g_autofree char *text = token != NULL ? dba_json_span_dup_text (value) : NULL;
  g_autofree char *header = g_strconcat ("Mcp-Param-", token, NULL);

  if (text != NULL && g_regex_match_simple ("^[-!#$%&'*+.^_`|~0-9A-Za-z]+\\z", token, 0, 0))
    add_header (headers, header, text);

  for (DbaJsonSpan key, property = { 0 }; dba_json_span_next (properties, &key, &property);)
    {
      g_autofree char *name = dba_json_span_dup_text (key);

      mirror_arguments (headers, property, dba_json_span_get (value, name));
    }
}

/* Over HTTP, the newer generation takes the closing of the stream for this. */
static void
give_up (DbaMcpSession *self)
{
  g_autoptr (DbaDeadline) deadline = dba_deadline_new (NOTICE_MS, NULL);
  g_autofree char *members = g_strdup_printf ("\"requestId\":%" G_GINT64_FORMAT, self->last_id);

  if (!self->entry->is_http || !is_stateless (self))
    notify (self, "notifications/cancelled", members, dba_deadline_get_cancellable (deadline),
            NULL);
}

/* A server may put a call off, and have us repeat it with a state of its own. */
static char *
call_until_complete (DbaMcpSession *self, GString *members, GPtrArray *headers,
                     GCancellable *cancellable, GError **error)
{
  gsize length = members->len;

  for (guint round = 0; round < MAX_ROUNDS; round++)
    {
      g_autofree char *result =
          request (self, "tools/call", members->str, headers, cancellable, error);
      DbaJsonSpan whole = to_span (result);
      DbaJsonSpan state = dba_json_span_get (whole, "requestState");

      if (result == NULL && g_cancellable_is_cancelled (cancellable))
        give_up (self);
      if (!dba_json_span_equals (dba_json_span_get (whole, "resultType"), "input_required"))
        return g_steal_pointer (&result);
      if (state.text == NULL
          || dba_json_span_count (dba_json_span_get (whole, "inputRequests")) > 0)
        break;

      append_member (g_string_truncate (members, length), "requestState", state);
    }

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY,
                       _ ("It wants further input, which DB Agent cannot give."));
  return NULL;
}

char *
dba_mcp_session_call (DbaMcpSession *self, DbaJsonSpan tool, DbaJsonSpan arguments,
                      GCancellable *cancellable, GError **error)
{
  g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (tool, "name"));
  g_autoptr (GPtrArray) headers = new_headers (self, "tools/call");
  g_autoptr (GString) members = g_string_new (NULL);

  append_member (members, "name", dba_json_span_get (tool, "name"));
  append_member (members, "arguments", arguments);
  if (is_stateless (self))
    {
      add_header (headers, "Mcp-Name", name);
      mirror_arguments (headers, dba_json_span_get (tool, "inputSchema"), arguments);
    }

  return call_until_complete (self, members, headers, cancellable, error);
}
