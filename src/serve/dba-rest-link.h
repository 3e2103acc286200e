#pragma once

#include <libsoup/soup.h>

/* A client's connection to the REST server. All of this is on the server's thread. */

void dba_rest_link_accept (SoupServer *soup, GSocketConnection *connection);

/* Once its headers are in: keeps the connection for the next request, unless the client or the
 * reply says "Connection: close". */
void dba_rest_link_keep (SoupServer *soup, SoupServerMessage *message);

GSocket *dba_rest_link_get_socket (SoupServerMessage *message);
