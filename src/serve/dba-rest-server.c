#include "serve/dba-rest-server.h"

#include "serve/dba-rest-link.h"
#include "serve/dba-rest-routes.h"

#define PREFIX "/api/v1/agents/database/"
#define MAX_BODY_BYTES 1000000
#define MAX_TURNS 8
#define MAX_LOOKUPS 2
#define MAX_WAITING 100
#define STATUS_TOO_MANY_REQUESTS 429

typedef struct
{
  const char *method;
  const char *path; /* after PREFIX; one that ends in a slash is followed by a name */
  char *(*run) (const DbaRestRequest *request, GError **error);
} Route;

static const Route routes[] = {
  { "GET", "roles", dba_rest_list_roles },
  { "GET", "formats", dba_rest_list_formats },
  { "GET", "intents", dba_rest_list_intents },
  { "GET", "drivers", dba_rest_list_drivers },
  { "GET", "schemas", dba_rest_list_schemas },
  { "GET", "schemas/", dba_rest_get_schema },
  { "POST", "ask", dba_rest_ask },
};

typedef struct
{
  const Route *route;
  DbaRestRequest request;
} Job;

struct _DbaRestServer
{
  DbaCore *core;
  GPtrArray *guards;
  char *token_digest;
  GSocketService *service;
  GSocketAddress *address;
  SoupServer *soup;
  GCancellable *shutdown;
  GThreadPool *turns;
  GThreadPool *lookups; /* apart, so that a menu does not wait for a model */
};

/* Digests are compared, so that the time it takes says nothing about the token. */
static char *
digest (const char *token)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, token, -1);
}

static gboolean
has_token (DbaRestServer *self, SoupMessageHeaders *headers)
{
  const char *header = soup_message_headers_get_one (headers, "Authorization") ?: "";
  g_autofree char *given = NULL;

  if (g_ascii_strncasecmp (header, "Bearer ", strlen ("Bearer ")) != 0)
    return FALSE;

  given = digest (header + strlen ("Bearer "));
  return g_str_equal (given, self->token_digest);
}

/* libsoup still reads the rest of the body, but keeps none of it. */
static void
refuse_unread (SoupServerMessage *message, guint status, const char *code, const char *text)
{
  SoupMessageBody *body = soup_server_message_get_request_body (message);

  soup_message_body_set_accumulate (body, FALSE);
  soup_message_body_truncate (body);
  soup_message_headers_replace (soup_server_message_get_response_headers (message), "Connection",
                                "close");
  dba_exchange_refuse (message, status, code, text);
}

static void
check_size (SoupServerMessage *message, goffset size)
{
  if (size > MAX_BODY_BYTES)
    refuse_unread (message, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, "usage",
                   "The body is over the limit of 1 MB.");
}

static void
got_chunk_cb (SoupServerMessage *message)
{
  check_size (message, soup_server_message_get_request_body (message)->length);
}

static void
got_headers_cb (SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
                gpointer self)
{
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  SoupMessageHeaders *reply = soup_server_message_get_response_headers (message);

  dba_rest_link_keep (soup, message);
  soup_message_headers_replace (reply, "Cache-Control", "no-store");
  if (!has_token (self, headers))
    {
      soup_message_headers_replace (reply, "WWW-Authenticate", "Bearer");
      refuse_unread (message, SOUP_STATUS_UNAUTHORIZED, "unauthorized",
                     "Send the header \"Authorization: Bearer TOKEN\" with this server's token.");
      return;
    }

  check_size (message, soup_message_headers_get_content_length (headers));
  g_signal_connect (message, "got-chunk", G_CALLBACK (got_chunk_cb), NULL);
}

static const Route *
find_route (const char *path)
{
  if (!g_str_has_prefix (path, PREFIX))
    return NULL;

  path += strlen (PREFIX);
  for (const Route *route = routes; route < routes + G_N_ELEMENTS (routes); route++)
    if (g_str_has_suffix (route->path, "/") ? g_str_has_prefix (path, route->path)
                                            : g_str_equal (path, route->path))
      return route;

  return NULL;
}

static void
job_worker (gpointer data, gpointer unused)
{
  g_autofree Job *job = data;
  DbaExchange *exchange = job->request.exchange;
  g_autoptr (GError) error = NULL;
  g_autofree char *json = NULL;

  if (!g_cancellable_set_error_if_cancelled (dba_exchange_get_cancellable (exchange), &error))
    json = job->route->run (&job->request, &error);

  dba_exchange_finish (exchange, json, error);
  g_free (job->request.name);
}

static void
request_cb (SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
            gpointer data)
{
  DbaRestServer *self = data;
  SoupMessageHeaders *reply = soup_server_message_get_response_headers (message);
  const Route *route = find_route (path);
  GThreadPool *pool = route != NULL && route->run == dba_rest_ask ? self->turns : self->lookups;
  Job job = { route, { self->core, self->guards } };

  if (route == NULL)
    dba_exchange_refuse (message, SOUP_STATUS_NOT_FOUND, "not_found", "There is no such route.");
  else if (!g_str_equal (soup_server_message_get_method (message), route->method))
    {
      soup_message_headers_replace (reply, "Allow", route->method);
      dba_exchange_refuse (message, SOUP_STATUS_METHOD_NOT_ALLOWED, "usage",
                           "The route takes another method.");
    }
  else if (pool == NULL || g_thread_pool_unprocessed (pool) >= MAX_WAITING)
    {
      soup_message_headers_replace (reply, "Retry-After", "5");
      dba_exchange_refuse (message, STATUS_TOO_MANY_REQUESTS, "busy",
                           "Too many requests are waiting.");
    }
  else
    {
      job.request.exchange =
          dba_exchange_new (message, dba_rest_link_get_socket (message), self->shutdown);
      job.request.name = g_strdup (path + strlen (PREFIX) + strlen (route->path));
      g_thread_pool_push (pool, g_memdup2 (&job, sizeof job), NULL);
    }
}

static gboolean
incoming_cb (GSocketService *service, GSocketConnection *connection, GObject *source, gpointer soup)
{
  dba_rest_link_accept (soup, connection);
  return TRUE;
}

static gboolean
listen_on (DbaRestServer *self, guint port, GError **error)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", port);

  /* With GLib's backlog of 10, a burst of clients would each wait a second to connect again. */
  self->service = g_object_new (G_TYPE_SOCKET_SERVICE, "listen-backlog", MAX_WAITING, NULL);
  g_signal_connect (self->service, "incoming", G_CALLBACK (incoming_cb), self->soup);

  return g_socket_listener_add_address (G_SOCKET_LISTENER (self->service), address,
                                        G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL,
                                        &self->address, error);
}

DbaRestServer *
dba_rest_server_new (DbaCore *core, GPtrArray *guards, const char *token, guint port,
                     GError **error)
{
  g_autoptr (DbaRestServer) self = g_new0 (DbaRestServer, 1);

  self->core = g_object_ref (core);
  self->guards = g_ptr_array_ref (guards);
  self->token_digest = digest (token);
  self->shutdown = g_cancellable_new ();
  self->turns = g_thread_pool_new (job_worker, NULL, MAX_TURNS, FALSE, NULL);
  self->lookups = g_thread_pool_new (job_worker, NULL, MAX_LOOKUPS, FALSE, NULL);
  self->soup = soup_server_new (NULL, NULL);
  soup_server_add_early_handler (self->soup, NULL, got_headers_cb, self, NULL);
  soup_server_add_handler (self->soup, NULL, request_cb, self, NULL);

  return listen_on (self, port, error) ? g_steal_pointer (&self) : NULL;
}

char *
dba_rest_server_dup_url (DbaRestServer *self)
{
  return g_strdup_printf ("http://127.0.0.1:%d" PREFIX,
                          g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (self->address)));
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

void
dba_rest_server_run (DbaRestServer *self, GCancellable *cancellable)
{
  GMainContext *context = g_main_context_get_thread_default ();
  g_autoptr (GMainLoop) loop = g_main_loop_new (context, FALSE);
  g_autoptr (GSource) source = g_cancellable_source_new (cancellable);

  g_source_set_callback (source, G_SOURCE_FUNC (cancelled_cb), loop, NULL);
  g_source_attach (source, context);
  g_main_loop_run (loop);
}

void
dba_rest_server_free (DbaRestServer *self)
{
  g_socket_service_stop (self->service);
  g_cancellable_cancel (self->shutdown);
  g_thread_pool_free (g_steal_pointer (&self->turns), FALSE, TRUE);
  g_thread_pool_free (g_steal_pointer (&self->lookups), FALSE, TRUE);

  /* Their clients are told, and the exchanges freed, on this thread. */
  while (g_main_context_iteration (g_main_context_get_thread_default (), FALSE))
    continue;

  soup_server_disconnect (self->soup);
  g_object_unref (self->soup);
  g_object_unref (self->service);
  g_clear_object (&self->address);
  g_object_unref (self->shutdown);
  g_free (self->token_digest);
  g_ptr_array_unref (self->guards);
  g_object_unref (self->core);
  g_free (self);
}
