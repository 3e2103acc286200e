/* libsoup 3.2 never lets go of a connection that it has kept open, once the client leaves. So it is
 * given no listener, which makes it serve one request on each stream, and the stream is taken back
 * after the reply and handed to it as a new one. */

#include "serve/dba-rest-link.h"

#include <gio/gnetworking.h>

/* libsoup wraps the stream once more each time. */
#define MAX_REQUESTS 100

typedef struct
{
  GSocket *socket; /* which keeps the remote address, which keeps this */
  guint n_requests;
} Link;

static Link *
get_link (SoupServerMessage *message)
{
  return g_object_get_data (G_OBJECT (soup_server_message_get_remote_address (message)), "link");
}

GSocket *
dba_rest_link_get_socket (SoupServerMessage *message)
{
  return get_link (message)->socket;
}

void
dba_rest_link_accept (SoupServer *soup, GSocketConnection *connection)
{
  g_autoptr (GSocketAddress) local = g_socket_connection_get_local_address (connection, NULL);
  g_autoptr (GSocketAddress) remote = g_socket_connection_get_remote_address (connection, NULL);
  Link link = { g_socket_connection_get_socket (connection) };

  if (local == NULL || remote == NULL)
    return;

  /* Headers and body are written apart, and the body would wait for the client's delayed ACK. */
  g_socket_set_option (link.socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);

  /* libsoup hands the address back with each message. */
  g_object_set_data_full (G_OBJECT (remote), "link", g_memdup2 (&link, sizeof link), g_free);
  soup_server_accept_iostream (soup, G_IO_STREAM (connection), local, remote, NULL);
}

static gboolean
says_close (SoupMessageHeaders *headers)
{
  return soup_message_headers_header_contains (headers, "Connection", "close");
}

static void
wrote_body_cb (SoupServerMessage *message, SoupServer *soup)
{
  g_autoptr (GSocketAddress) local = g_object_ref (soup_server_message_get_local_address (message));
  g_autoptr (GSocketAddress) remote =
      g_object_ref (soup_server_message_get_remote_address (message));
  g_autoptr (GIOStream) stream = NULL;

  if (says_close (soup_server_message_get_response_headers (message)))
    return;

  stream = soup_server_message_steal_connection (message);
  if (stream != NULL)
    soup_server_accept_iostream (soup, stream, local, remote, NULL);
}

void
dba_rest_link_keep (SoupServer *soup, SoupServerMessage *message)
{
  if (++get_link (message)->n_requests < MAX_REQUESTS
      && soup_server_message_get_http_version (message) == SOUP_HTTP_1_1
      && !says_close (soup_server_message_get_request_headers (message)))
    g_signal_connect_object (message, "wrote-body", G_CALLBACK (wrote_body_cb), soup, 0);
  else
    soup_message_headers_replace (soup_server_message_get_response_headers (message), "Connection",
                                  "close");
}
