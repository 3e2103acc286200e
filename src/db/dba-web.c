/* libsoup's blocking calls cannot ask a watch, so each request runs its asynchronous ones on a main
 * context of its own, which the calling thread turns. A session for each request means that none
 * is queued behind a stream, or sent again after an idle connection has dropped. */

#include "config.h"

#include "db/dba-web.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

#define TICK_MS 20
#define ASIDE_MS 4000
#define ASIDE_LIMIT (1 << 20)
#define READ_SIZE (128 << 10)
#define LINE_LIMIT (256 << 20)

struct _DbaWeb
{
  DbaTarget target;
  DbaWatch *watch;
  GHashTable *headers;
  gboolean has_answered;

  gboolean uses_tls;
  gboolean may_go_plain;
  GTlsCertificateFlags forgiven;
  GTlsDatabase *authorities;
  GTlsCertificate *certificate;
};

struct _DbaWebReply
{
  DbaWeb *web;
  DbaWatch *watch;
  GMainContext *context;
  GCancellable *hang_up;
  GAsyncResult *result;
  SoupSession *session;
  SoupMessage *message;
  GInputStream *body;
  gboolean was_sent;
  GTlsCertificateFlags faults;

  GString *lines; /* read, and from @start on not yet handed out */
  gsize start;

  /* What followed the last bytes that were read. */
  gboolean has_ended;
  GError *failure;
};

gboolean
dba_web_complete (DbaAddress *address, GError **error)
{
  if (address->host == NULL)
    address->host = g_strdup ("localhost");

  return TRUE;
}

static gboolean
fail_to_load (DbaWeb *self, const char *path, const GError *cause, GError **error)
{
  g_autofree char *text =
      g_strdup_printf (_ ("The certificate “%s” cannot be used: %s"), path, cause->message);

  dba_target_fail (&self->target, DBA_ERROR_CONNECT, text, NULL, error);
  return FALSE;
}

static gboolean
set_up_tls (DbaWeb *self, GError **error)
{
  const DbaAddress *address = self->target.address;
  const char *mode = dba_address_get_option (address, "sslmode") ?: "disable";
  const char *authority = dba_address_get_option (address, "sslrootcert");
  const char *certificate = dba_address_get_option (address, "sslcert");
  const char *key = dba_address_get_option (address, "sslkey") ?: certificate;
  g_autoptr (GTlsCertificate) readable = NULL;
  g_autoptr (GError) cause = NULL;

  self->uses_tls = !g_str_equal (mode, "disable");
  self->may_go_plain = g_str_equal (mode, "prefer") || g_str_equal (mode, "allow");
  if (!self->uses_tls)
    return TRUE;

  if (self->may_go_plain || g_str_equal (mode, "require"))
    self->forgiven = G_TLS_CERTIFICATE_VALIDATE_ALL;
  else if (authority != NULL && !g_str_equal (authority, "system"))
    {
      g_autofree char *path = g_canonicalize_filename (authority, NULL);

      /* A database is made without complaint from a file that is not there. */
      if ((readable = g_tls_certificate_new_from_file (path, &cause)) == NULL
          || (self->authorities = g_tls_file_database_new (path, &cause)) == NULL)
        return fail_to_load (self, authority, cause, error);

      /* Anyone can have a certificate from a public authority, so with those the name must match.
       */
      if (g_str_equal (mode, "verify-ca"))
        self->forgiven = G_TLS_CERTIFICATE_BAD_IDENTITY;
    }

  if (certificate != NULL
      && (self->certificate = g_tls_certificate_new_from_files (certificate, key, &cause)) == NULL)
    return fail_to_load (self, certificate, cause, error);

  return TRUE;
}

DbaWeb *
dba_web_new (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaWeb) self = g_new0 (DbaWeb, 1);

  self->target = (DbaTarget){ dba_address_copy (target->address), g_strdup (target->ip),
                              target->port, target->mode };
  self->watch = watch;
  self->headers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (target->ip == NULL)
    {
      dba_target_fail (target, DBA_ERROR_CONNECT, _ ("It takes a host, not a socket."), NULL,
                       error);
      return NULL;
    }

  return set_up_tls (self, error) ? g_steal_pointer (&self) : NULL;
}

void
dba_web_free (DbaWeb *self)
{
  dba_address_free ((DbaAddress *) self->target.address);
  g_free ((char *) self->target.ip);
  g_hash_table_unref (self->headers);
  g_clear_object (&self->authorities);
  g_clear_object (&self->certificate);
  g_free (self);
}

const DbaTarget *
dba_web_get_target (DbaWeb *self)
{
  return &self->target;
}

gboolean
dba_web_is_encrypted (DbaWeb *self)
{
  return self->uses_tls;
}

gboolean
dba_web_set_header (DbaWeb *self, const char *name, const char *value, GError **error)
{
  if (strpbrk (value, "\r\n") != NULL)
    {
      dba_target_fail (&self->target, DBA_ERROR_AUTH, _ ("The key or token holds a line break."),
                       NULL, error);
      return FALSE;
    }

  g_hash_table_insert (self->headers, g_strdup (name), g_strdup (value));
  return TRUE;
}

void
dba_web_sign_in (DbaWeb *self, const char *user, const char *password)
{
  g_autofree char *pair = g_strconcat (user ?: "", ":", password ?: "", NULL);
  g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));
  g_autofree char *value = g_strconcat ("Basic ", encoded, NULL);

  dba_web_set_header (self, "Authorization", value, NULL);
}

void
dba_web_add_option (GString *path, const char *name, const char *value)
{
  if (value == NULL)
    return;

  g_string_append_printf (path, "%c%s=", strchr (path->str, '?') != NULL ? '&' : '?', name);
  g_string_append_uri_escaped (path, value, NULL, FALSE);
}

/* libsoup would check the certificate against what it dialled, which is an IP address. */
static void
network_event_cb (SoupMessage *message, GSocketClientEvent event, GIOStream *stream,
                  DbaWebReply *self)
{
  const DbaTarget *target = &self->web->target;
  g_autoptr (GSocketConnectable) name = NULL;

  if (event != G_SOCKET_CLIENT_TLS_HANDSHAKING)
    return;

  name = g_network_address_new (target->address->host ?: target->ip, target->port);
  g_tls_client_connection_set_server_identity (G_TLS_CLIENT_CONNECTION (stream), name);
  g_tls_connection_set_advertised_protocols (G_TLS_CONNECTION (stream),
                                             (const char *[]){ "http/1.1", NULL });
  if (self->web->certificate != NULL)
    g_tls_connection_set_certificate (G_TLS_CONNECTION (stream), self->web->certificate);
}

static gboolean
accept_certificate_cb (SoupMessage *message, GTlsCertificate *certificate,
                       GTlsCertificateFlags faults, DbaWebReply *self)
{
  self->faults = faults & ~self->web->forgiven;

  /* GIO promises to report one fault, not all: a wrong name could hide a wrong signature. */
  if (self->faults == 0 && self->web->authorities != NULL)
    self->faults = g_tls_database_verify_chain (self->web->authorities, certificate,
                                                G_TLS_DATABASE_PURPOSE_AUTHENTICATE_SERVER, NULL,
                                                NULL, G_TLS_DATABASE_VERIFY_NONE, NULL, NULL);

  return self->faults == 0;
}

static void
wrote_headers_cb (SoupMessage *message, DbaWebReply *self)
{
  self->was_sent = TRUE;
}

static void
add_header (gpointer name, gpointer value, gpointer headers)
{
  soup_message_headers_replace (headers, name, value);
}

static SoupMessage *
create_message (DbaWeb *self, const DbaWebRequest *request)
{
  const DbaAddress *address = self->target.address;
  g_autofree char *origin = g_uri_join (
      G_URI_FLAGS_NONE, self->uses_tls ? "https" : "http", NULL, address->host ?: self->target.ip,
      address->port ?: address->engine->default_port, "", NULL, NULL);
  g_autofree char *url = g_strconcat (origin, request->path, NULL);
  SoupMessage *message =
      soup_message_new (request->method ?: (request->body != NULL ? "POST" : "GET"), url);
  g_autoptr (GBytes) body = NULL;

  if (message == NULL)
    return NULL;

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  g_hash_table_foreach (self->headers, add_header, soup_message_get_request_headers (message));
  if (request->accept != NULL)
    add_header ("Accept", (char *) request->accept, soup_message_get_request_headers (message));
  if (request->body != NULL)
    {
      body = g_bytes_new (request->body, strlen (request->body));
      soup_message_set_request_body_from_bytes (message,
                                                request->content_type ?: "application/json", body);
    }

  return message;
}

static SoupSession *
create_session (DbaWeb *self)
{
  g_autoptr (GSocketAddress) place =
      g_inet_socket_address_new_from_string (self->target.ip, self->target.port);
  SoupSession *session = soup_session_new_with_options (
      "user-agent", "dbagent/" PACKAGE_VERSION, "timeout", 0, "idle-timeout", 0, "proxy-resolver",
      NULL, "remote-connectable", place, NULL);

  /* A server that compresses holds rows back until it has a block of them. */
  soup_session_remove_feature_by_type (session, SOUP_TYPE_CONTENT_DECODER);
  if (self->authorities != NULL)
    soup_session_set_tls_database (session, self->authorities);

  return session;
}

static void
finished_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  ((DbaWebReply *) data)->result = g_object_ref (result);
}

static gboolean
tick_cb (gpointer unused)
{
  return G_SOURCE_CONTINUE;
}

/* Turns the context until the call that was begun has finished. */
static GAsyncResult *
await (DbaWebReply *self)
{
  g_autoptr (GSource) tick = g_timeout_source_new (TICK_MS);

  g_source_set_callback (tick, tick_cb, NULL, NULL);
  g_source_attach (tick, self->context);
  while (self->result == NULL)
    {
      if (!dba_watch_keep_waiting (self->watch))
        g_cancellable_cancel (self->hang_up);
      g_main_context_iteration (self->context, TRUE);
    }
  g_source_destroy (tick);

  return g_steal_pointer (&self->result);
}

static const char *
describe_failure (DbaWebReply *self, const GError *cause)
{
  if (self->faults & G_TLS_CERTIFICATE_UNKNOWN_CA)
    return _ ("The server’s certificate is not signed by a trusted authority.");
  if (self->faults & G_TLS_CERTIFICATE_BAD_IDENTITY)
    return _ ("The server’s certificate does not name that host.");
  if (self->faults & (G_TLS_CERTIFICATE_EXPIRED | G_TLS_CERTIFICATE_NOT_ACTIVATED))
    return _ ("The server’s certificate has expired, or is not valid yet.");
  if (g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_NOT_TLS))
    return _ ("TLS is required, but the server does not offer it.");
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    return _ ("No server accepts connections there.");
  if (self->was_sent && !self->web->uses_tls)
    return _ ("What listens there does not answer plain HTTP. It may need TLS, or another port.");

  return cause->message;
}

static DbaWebReply *
send_through (DbaWeb *web, DbaWatch *watch, const DbaWebRequest *request, GError **error)
{
  g_autoptr (DbaWebReply) self = g_new0 (DbaWebReply, 1);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) cause = NULL;

  *self = (DbaWebReply){ web, watch, g_main_context_new (), g_cancellable_new (),
                         .lines = g_string_new (NULL) };
  if ((self->message = create_message (web, request)) == NULL)
    {
      dba_target_fail (&web->target, DBA_ERROR_CONNECT, _ ("That is not an HTTP address."), NULL,
                       error);
      return NULL;
    }
  g_signal_connect (self->message, "network-event", G_CALLBACK (network_event_cb), self);
  g_signal_connect (self->message, "accept-certificate", G_CALLBACK (accept_certificate_cb), self);
  g_signal_connect (self->message, "wrote-headers", G_CALLBACK (wrote_headers_cb), self);

  g_main_context_push_thread_default (self->context);
  self->session = create_session (web);
  soup_session_send_async (self->session, self->message, G_PRIORITY_DEFAULT, self->hang_up,
                           finished_cb, self);
  result = await (self);
  self->body = soup_session_send_finish (self->session, result, &cause);
  g_main_context_pop_thread_default (self->context);

  if (self->body != NULL)
    {
      web->has_answered = TRUE;
      web->may_go_plain = FALSE;
      return g_steal_pointer (&self);
    }

  if (web->may_go_plain && !self->was_sent && !dba_watch_is_due (watch))
    {
      web->uses_tls = web->may_go_plain = FALSE;
      return send_through (web, watch, request, error);
    }

  if (web->has_answered && self->was_sent)
    dba_driver_fail_disconnected (error, cause->message);
  else
    dba_target_fail (&web->target, DBA_ERROR_CONNECT, describe_failure (self, cause), NULL, error);

  return NULL;
}

DbaWebReply *
dba_web_send (DbaWeb *self, const DbaWebRequest *request, GError **error)
{
  return send_through (self, self->watch, request, error);
}

static GString *
fetch_through (DbaWeb *self, DbaWatch *watch, const DbaWebRequest *request, gsize limit,
               guint *status, GError **error)
{
  g_autoptr (DbaWebReply) reply = send_through (self, watch, request, error);
  GString *text = NULL;

  if (status != NULL)
    *status = reply != NULL ? dba_web_reply_get_status (reply) : 0;

  if (reply == NULL)
    return NULL;
  if (dba_web_reply_get_status (reply) < SOUP_STATUS_BAD_REQUEST)
    return dba_web_reply_read_all (reply, limit, error);

  /* A server that turns a request down may hang up rudely, which must not hide its reason. */
  text = g_string_new (NULL);
  while (text->len <= limit && dba_web_reply_read (reply, text, NULL) > 0)
    continue;

  return text;
}

GString *
dba_web_fetch (DbaWeb *self, const DbaWebRequest *request, gsize limit, guint *status,
               GError **error)
{
  return fetch_through (self, self->watch, request, limit, status, error);
}

GString *
dba_web_fetch_aside (DbaWeb *self, const DbaWebRequest *request, guint *status)
{
  DbaWatch watch = { 0 };

  dba_watch_start (&watch, NULL, ASIDE_MS);

  return fetch_through (self, &watch, request, ASIDE_LIMIT, status, NULL);
}

gboolean
dba_web_fail_status (DbaWeb *self, guint status, const char *cause, GError **error)
{
  gboolean is_login = status == SOUP_STATUS_UNAUTHORIZED || status == SOUP_STATUS_FORBIDDEN;
  g_autofree char *code = g_strdup_printf ("HTTP %u", status);

  if (SOUP_STATUS_IS_REDIRECTION (status))
    cause = _ ("The server points to another address, which is not followed.");
  else if (cause == NULL || *cause == '\0')
    cause = soup_status_get_phrase (status);

  dba_target_fail (&self->target, is_login ? DBA_ERROR_AUTH : DBA_ERROR_CONNECT, cause, code,
                   error);
  return FALSE;
}

gboolean
dba_web_pause (DbaWeb *self, guint milliseconds)
{
  gint64 end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;

  while (!dba_watch_is_due (self->watch) && g_get_monotonic_time () < end)
    g_usleep (MIN (milliseconds, TICK_MS) * G_TIME_SPAN_MILLISECOND);

  return !dba_watch_is_due (self->watch);
}

void
dba_web_reply_free (DbaWebReply *self)
{
  g_main_context_push_thread_default (self->context);
  if (self->message != NULL)
    g_signal_handlers_disconnect_by_data (self->message, self);

  /* Closing the body would otherwise wait for the rest of it. */
  g_cancellable_cancel (self->hang_up);
  if (self->body != NULL)
    g_input_stream_close (self->body, self->hang_up, NULL);
  g_clear_object (&self->body);
  if (self->session != NULL)
    soup_session_abort (self->session);
  while (g_main_context_iteration (self->context, FALSE))
    continue;
  g_clear_object (&self->message);
  g_clear_object (&self->session);
  g_main_context_pop_thread_default (self->context);

  g_main_context_unref (self->context);
  g_object_unref (self->hang_up);
  g_string_free (self->lines, TRUE);
  g_clear_error (&self->failure);
  g_free (self);
}

guint
dba_web_reply_get_status (DbaWebReply *self)
{
  return soup_message_get_status (self->message);
}

const char *
dba_web_reply_get_header (DbaWebReply *self, const char *name)
{
  return soup_message_headers_get_one (soup_message_get_response_headers (self->message), name);
}

/* libsoup gives one chunk for each read, and chunks may be small. Turning the context for each of
 * those that have come already would cost more than their rows do. */
static gsize
read_waiting (DbaWebReply *self, char *buffer, gsize size)
{
  GPollableInputStream *body = G_POLLABLE_INPUT_STREAM (self->body);
  g_autoptr (GAsyncResult) result = NULL;
  gssize length = 0;
  gsize filled = 0;

  g_input_stream_read_async (self->body, buffer, size, G_PRIORITY_DEFAULT, self->hang_up,
                             finished_cb, self);
  result = await (self);
  length = g_input_stream_read_finish (self->body, result, &self->failure);
  while (length > 0 && (filled += length) < size)
    length = g_pollable_input_stream_read_nonblocking (body, buffer + filled, size - filled, NULL,
                                                       &self->failure);

  if (g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    g_clear_error (&self->failure);
  self->has_ended = length == 0 || self->failure != NULL;

  return filled;
}

static gssize
receive (DbaWebReply *self, GString *into, GError **error)
{
  gsize before = into->len;
  gsize length = 0;

  if (!self->has_ended)
    {
      g_string_set_size (into, before + READ_SIZE);
      g_main_context_push_thread_default (self->context);
      length = read_waiting (self, into->str + before, READ_SIZE);
      g_main_context_pop_thread_default (self->context);
      g_string_truncate (into, before + length);
    }

  if (length > 0 || self->failure == NULL)
    return length;

  dba_driver_fail_disconnected (error, self->failure->message);
  return -1;
}

static void
fail_too_large (gsize limit, GError **error)
{
  g_autofree char *size = g_format_size (limit);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
               _ ("The server’s answer is larger than %s"), size);
}

char *
dba_web_reply_read_line (DbaWebReply *self, gsize *length, gboolean *is_whole, GError **error)
{
  GString *lines = self->lines;
  char *end = memchr (lines->str + self->start, '\n', lines->len - self->start);
  char *line = NULL;

  while (end == NULL)
    {
      gsize searched = lines->len - self->start;
      gssize n_read = -1;

      g_string_erase (lines, 0, self->start);
      self->start = 0;
      if (lines->len > LINE_LIMIT)
        fail_too_large (LINE_LIMIT, error);
      else
        n_read = receive (self, lines, error);

      if (n_read < 0 || lines->len == 0)
        return NULL;
      if (n_read == 0)
        break;
      end = memchr (lines->str + searched, '\n', n_read);
    }

  line = lines->str + self->start;
  *length = (end ?: lines->str + lines->len) - line;
  line[*length] = '\0';
  self->start += *length + (end != NULL);
  if (is_whole != NULL)
    *is_whole = end != NULL;

  return line;
}

gssize
dba_web_reply_read (DbaWebReply *self, GString *into, GError **error)
{
  gsize n_held = self->lines->len - self->start;

  if (n_held == 0)
    return receive (self, into, error);

  g_string_append_len (into, self->lines->str + self->start, n_held);
  self->start = self->lines->len;

  return n_held;
}

GString *
dba_web_reply_read_all (DbaWebReply *self, gsize limit, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  while (text->len <= limit)
    {
      gssize length = dba_web_reply_read (self, text, error);

      if (length <= 0)
        return length == 0 ? g_steal_pointer (&text) : NULL;
    }

  fail_too_large (limit, error);
  return NULL;
}
