#pragma once

#include "db/dba-watch.h"
#include "engines/mongodb/dba-mongoc.h"

/* A socket for libmongoc that waits only through @watch. Its own sockets would dial any address
 * that a server names, and cannot be stopped. It is connected at once, within @timeout_ms.
 * For as long as it lives, its GSocket is in @sockets. */
mongoc_stream_t *dba_mongodb_stream_open (GSocketAddress *address, DbaWatch *watch,
                                          GPtrArray *sockets, guint timeout_ms, GError **error);
