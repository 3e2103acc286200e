#include "llm/dba-endpoint.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "llm/dba-failure.h"
#include "llm/dba-wire.h"

#include <glib/gi18n.h>
#include <math.h>

#define RETRIES 2
#define FIRST_DELAY 0.5
#define MAX_DELAY 60

/* A model may think, or read a long prompt on a slow machine, for minutes without a byte. */
#define POST_TIMEOUT 600
#define GET_TIMEOUT 30
#define OPTIONAL_TIMEOUT 10

#define MAX_BODY_BYTES ((gsize) 64 * 1000 * 1000)
#define MAX_ERROR_BYTES ((gsize) 1000 * 1000)

static GUri *
dup_with_path (GUri *uri, const char *path, const char *query)
{
  return soup_uri_copy (uri, SOUP_URI_PATH, path, SOUP_URI_QUERY, query, SOUP_URI_NONE);
}

GUri *
dba_endpoint_parse_base (const char *url, const DbaWire *wire, GError **error)
{
  g_autoptr (SoupMessage) message = dba_http_message_new ("GET", url, error);
  g_autoptr (GRegex) tail = NULL;
  g_autofree char *path = NULL;
  GUri *uri = NULL;

  if (message == NULL)
    return NULL;

  uri = soup_message_get_uri (message);
  if (g_uri_get_userinfo (uri) != NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("The address cannot hold a user name or password; give an API key"));
      return NULL;
    }

  tail = g_regex_new (wire->versioned_paths ? "(/(v1|v1beta|api))?(/messages|/chat)?/*$"
                                            : "(/chat/completions|/responses)?/*$",
                      0, 0, NULL);
  path = g_regex_replace_literal (tail, g_uri_get_path (uri), -1, 0, "", 0, NULL);
  return dup_with_path (uri, path, g_uri_get_query (uri));
}

void
dba_endpoint_report (const DbaEndpoint *self, const char *status)
{
  if (self->func != NULL)
    self->func (DBA_MODEL_EVENT_STATUS, status, NULL, self->user_data);
}

/* The base keeps its query, such as Azure's api-version. */
static GUri *
build_uri (GUri *base, const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, "?", 2);
  g_autofree char *joined = g_build_path ("/", "/", g_uri_get_path (base), parts[0], NULL);
  g_autofree char *query = NULL;

  if (g_uri_get_query (base) != NULL)
    query = g_strjoin ("&", g_uri_get_query (base), parts[1], NULL);

  return dup_with_path (base, joined, query ?: parts[1]);
}

static SoupMessage *
build_message (const DbaEndpoint *self, const char *path, const char *json)
{
  const DbaWire *wire = self->config->provider->wire;
  const char *key = self->config->api_key;
  g_autoptr (GUri) uri = build_uri (self->base, path);
  SoupMessage *message = soup_message_new_from_uri (json != NULL ? "POST" : "GET", uri);
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);

  if (key != NULL)
    {
      g_autofree char *value = g_strconcat (wire->key_header != NULL ? "" : "Bearer ", key, NULL);

      soup_message_headers_replace (headers, wire->key_header ?: "Authorization", value);
    }
  if (wire->add_headers != NULL)
    wire->add_headers (self->config, headers);
  if (json != NULL)
    {
      g_autoptr (GBytes) bytes = g_bytes_new (json, strlen (json));

      soup_message_set_request_body_from_bytes (message, "application/json", bytes);
    }

  return message;
}

static void
report_sent (const DbaEndpoint *self, SoupMessage *message, const char *json)
{
  g_autofree char *url = g_uri_to_string_partial (soup_message_get_uri (message), G_URI_HIDE_QUERY);

  if (self->func != NULL && json != NULL)
    self->func (DBA_MODEL_EVENT_SENT, json, url, self->user_data);
}

/* Returns: whether to try again. */
static gboolean
fail_to_connect (const DbaEndpoint *self, const GError *cause, GError **error)
{
  const char *title = dba_model_config_get_title (self->config);
  gboolean absent = dba_http_is_loopback (self->base)
                    && g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED);

  if (dba_error_is_cancelled (cause) || cause->domain == DBA_ERROR)
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }

  /* A socket is that of a server of our own, and the next one will have another. */
  if (self->socket_path != NULL && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_MODEL,
                           _ ("The local model stopped before it answered"));
      dba_error_set_hint (error, _ ("It may have run out of memory. Asking again restarts it."));
      return FALSE;
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("Cannot reach %s: %s"), title, cause->message);
  if (absent)
    dba_error_set_hint (error, _ ("Check that it is running, and listens on port %d."),
                        g_uri_get_port (self->base));

  return !absent && cause->domain != G_TLS_ERROR
         && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
}

/* Returns: whether to try again, after @delay if the server names one. */
static gboolean
fail_with_status (const DbaEndpoint *self, SoupMessage *message, GInputStream *stream,
                  double *delay, GError **error)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  const char *advice = soup_message_headers_get_one (headers, "X-Should-Retry");
  guint status = soup_message_get_status (message);
  g_autoptr (GString) text = dba_http_read_all (stream, MAX_ERROR_BYTES, self->cancellable, NULL);
  g_autoptr (JsonObject) body = dba_failure_parse_body (text != NULL ? text->str : "");
  double asked = MAX (dba_http_get_retry_after (message), dba_failure_get_delay (body));

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  if (SOUP_STATUS_IS_REDIRECTION (status))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
                   _ ("%s answered with a redirect, which is never followed"),
                   dba_model_config_get_title (self->config));
      dba_error_set_hint (error, _ ("Give the server’s final address."));
      return FALSE;
    }

  dba_failure_set (error, self->config, status, body);
  if (asked >= 0)
    *delay = asked;

  return advice != NULL ? g_str_equal (advice, "true") : dba_failure_is_passing (status, body);
}

static gboolean
wait_to_retry (const DbaEndpoint *self, double delay, GError **error)
{
  int seconds = MAX (1, (int) ceil (delay));
  g_autofree char *status = g_strdup_printf (
      ngettext ("Trying %s again in %d second…", "Trying %s again in %d seconds…", seconds),
      dba_model_config_get_title (self->config), seconds);

  dba_endpoint_report (self, status);
  return dba_http_wait (delay, self->cancellable, error);
}

GInputStream *
dba_endpoint_send (const DbaEndpoint *self, const char *path, JsonObject *body,
                   SoupMessage **out_message, GError **error)
{
  g_autofree char *json = body != NULL ? dba_json_object_to_string (body) : NULL;
  guint timeout = body != NULL ? POST_TIMEOUT : GET_TIMEOUT;
  DbaHttpOptions options = { self->socket_path, self->optional ? OPTIONAL_TIMEOUT : timeout };

  for (int attempt = 0;; attempt++)
    {
      g_autoptr (SoupMessage) message = build_message (self, path, json);
      g_autoptr (GInputStream) stream = NULL;
      g_autoptr (GError) cause = NULL;
      g_autoptr (GError) failure = NULL;
      double delay = FIRST_DELAY * (1 << attempt) * g_random_double_range (0.75, 1);
      gboolean again = FALSE;

      report_sent (self, message, json);
      stream = dba_http_send (message, &options, self->cancellable, &cause);
      if (stream != NULL && SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (message)))
        {
          if (out_message != NULL)
            *out_message = g_steal_pointer (&message);
          return g_steal_pointer (&stream);
        }

      again = stream == NULL ? fail_to_connect (self, cause, &failure)
                             : fail_with_status (self, message, stream, &delay, &failure);
      if (!again || self->optional || attempt == RETRIES || delay > MAX_DELAY)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return NULL;
        }
      if (!wait_to_retry (self, delay, error))
        return NULL;
    }
}

JsonObject *
dba_endpoint_call (const DbaEndpoint *self, const char *path, JsonObject *body, GError **error)
{
  g_autoptr (GInputStream) stream = dba_endpoint_send (self, path, body, NULL, error);
  g_autoptr (GString) text = NULL;
  g_autoptr (JsonObject) answer = NULL;

  if (stream != NULL)
    text = dba_http_read_all (stream, MAX_BODY_BYTES, self->cancellable, error);
  if (text == NULL)
    return NULL;

  answer = dba_json_parse_object (text->str, text->len, NULL);
  if (answer == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("%s did not answer in JSON"),
                   dba_model_config_get_title (self->config));
      dba_error_set_hint (error, _ ("Check the server’s address."));
    }
  else if (dba_failure_is_in (answer))
    dba_failure_set (error, self->config, 0, answer);
  else
    return g_steal_pointer (&answer);

  return NULL;
}
