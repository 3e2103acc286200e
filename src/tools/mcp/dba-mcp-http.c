/* Streamable HTTP: a POST for each message, answered with JSON or with a stream of events. */

#include "tools/mcp/dba-mcp-transport.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"
#include "base/dba-event-stream.h"
#include "base/dba-http.h"

#include <glib/gi18n.h>

#define MAX_BODY_BYTES 32000000
#define GOODBYE_MS 1000
#define SESSION_HEADER "Mcp-Session-Id"

/* Longer than any limit that the caller's cancellable stands for. */
#define SILENCE_SECONDS 3700

typedef struct
{
  DbaMcpTransport parent;
  const DbaMcpEntry *entry;
  char *session; /* that a server of the older generation gave us, or NULL */
} Http;

typedef struct
{
  Http *http;
  const DbaMcpMessage *message;
  GCancellable *cancellable;
  char *reply;
} Exchange;

static void
add_headers (SoupMessage *request, GPtrArray *pairs)
{
  for (guint i = 0; pairs != NULL && i < pairs->len; i += 2)
    soup_message_headers_replace (soup_message_get_request_headers (request), pairs->pdata[i],
                                  pairs->pdata[i + 1]);
}

static SoupMessage *
new_request (Http *self, const char *method, GError **error)
{
  SoupMessage *request = dba_http_message_new (method, self->entry->target->pdata[0], error);

  if (request == NULL)
    return NULL;

  add_headers (request, self->entry->pairs);
  soup_message_headers_replace (soup_message_get_request_headers (request), "Accept",
                                "application/json, text/event-stream");
  if (self->session != NULL)
    soup_message_headers_replace (soup_message_get_request_headers (request), SESSION_HEADER,
                                  self->session);
  return request;
}

static gboolean
event_cb (const char *data, gpointer user_data, GError **error)
{
  Exchange *exchange = user_data;
  DbaMcpTransport *transport = &exchange->http->parent;
  g_autofree char *answer = NULL;

  if (dba_mcp_is_reply (data, exchange->message->id, &answer) && exchange->reply == NULL)
    exchange->reply = g_strdup (data);
  else if (answer != NULL)
    g_free (transport->send (transport, &(DbaMcpMessage){ answer, 0, exchange->message->headers },
                             exchange->cancellable, NULL));

  return TRUE;
}

static char *
read_events (Exchange *exchange, GInputStream *body, GError **error)
{
  g_autoptr (DbaEventStream) events =
      dba_event_stream_new (DBA_EVENT_FORMAT_SSE, event_cb, exchange);
  char block[16384];
  gssize length = 1;

  while (exchange->reply == NULL && length > 0)
    {
      length = g_input_stream_read (body, block, sizeof block, exchange->cancellable, error);
      if (length < 0
          || !(length > 0 ? dba_event_stream_feed (events, block, length, error)
                          : dba_event_stream_end (events, error)))
        {
          g_free (exchange->reply);
          return NULL;
        }
    }

  if (exchange->reply == NULL)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_DISCONNECTED,
                         _ ("It hung up without a reply."));
  return exchange->reply;
}

/* An error that comes with a failing status need not have our id. */
static char *
read_json (SoupMessage *request, GInputStream *body, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) text = dba_http_read_all (body, MAX_BODY_BYTES, cancellable, error);
  DbaJsonSpan reply = { 0 };

  if (text == NULL)
    return NULL;
  if (dba_json_span_parse (&reply, text->str, (gssize) text->len, NULL)
      && dba_json_span_get (reply, "jsonrpc").text != NULL)
    return g_strdup (text->str);

  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
      _ ("It answered HTTP %u, and not as a Streamable HTTP server does. Check the address."),
      soup_message_get_status (request));
  return NULL;
}

static gboolean
check_status (Http *self, SoupMessage *request, GError **error)
{
  guint status = soup_message_get_status (request);
  SoupMessageHeaders *headers = soup_message_get_response_headers (request);

  if (status == SOUP_STATUS_UNAUTHORIZED || status == SOUP_STATUS_FORBIDDEN)
    g_set_error (error, DBA_ERROR, DBA_ERROR_AUTH,
                 _ ("It refused us with HTTP %u. Check the key among its “headers”."), status);
  else if (status == SOUP_STATUS_NOT_FOUND && self->session != NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, _ ("It ended our session."));
  else if (SOUP_STATUS_IS_REDIRECTION (status))
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT,
                 _ ("It redirects to %s. If you trust that address, make it the “url”."),
                 soup_message_headers_get_one (headers, "Location") ?: "?");
  else
    return TRUE;

  return FALSE;
}

/* Closing a body reads it to its end, which a stream may never reach, unless that is cancelled. */
static void
hang_up (GInputStream *body)
{
  g_autoptr (GCancellable) now = g_cancellable_new ();

  g_cancellable_cancel (now);
  g_input_stream_close (body, now, NULL);
}

static char *
http_send (DbaMcpTransport *transport, const DbaMcpMessage *message, GCancellable *cancellable,
           GError **error)
{
  Http *self = (Http *) transport;
  g_autoptr (SoupMessage) request = new_request (self, "POST", error);
  g_autoptr (GBytes) bytes = g_bytes_new (message->text, strlen (message->text));
  g_autoptr (GInputStream) body = NULL;
  Exchange exchange = { self, message, cancellable };
  SoupMessageHeaders *headers = NULL;
  char *reply = NULL;

  if (request == NULL)
    return NULL;

  add_headers (request, message->headers);
  soup_message_set_request_body_from_bytes (request, "application/json", bytes);
  body =
      dba_http_send (request, &(DbaHttpOptions){ .timeout = SILENCE_SECONDS }, cancellable, error);
  if (body == NULL)
    return NULL;

  headers = soup_message_get_response_headers (request);
  if (!check_status (self, request, error))
    reply = NULL;
  else if (message->id == 0)
    reply = g_strdup ("");
  else if (g_strcmp0 (soup_message_headers_get_content_type (headers, NULL), "text/event-stream")
           == 0)
    reply = read_events (&exchange, body, error);
  else
    reply = read_json (request, body, cancellable, error);

  /* Version 1 of the Python SDK names a session even as it refuses a request. */
  if (self->session == NULL && SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (request)))
    self->session = g_strdup (soup_message_headers_get_one (headers, SESSION_HEADER));

  hang_up (body);
  return reply;
}

static void
http_free (DbaMcpTransport *transport)
{
  Http *self = (Http *) transport;

  if (self->session != NULL)
    {
      g_autoptr (DbaDeadline) deadline = dba_deadline_new (GOODBYE_MS, NULL);
      g_autoptr (SoupMessage) request = new_request (self, "DELETE", NULL);
      g_autoptr (GInputStream) body = dba_http_send (request, &(DbaHttpOptions){ 0 },
                                                     dba_deadline_get_cancellable (deadline), NULL);

      if (body != NULL)
        hang_up (body);
    }

  g_free (self->session);
  g_free (self);
}

DbaMcpTransport *
dba_mcp_http_new (const DbaMcpEntry *entry)
{
  Http *self = g_new (Http, 1);

  *self = (Http){ { http_send, http_free }, entry };
  return &self->parent;
}
