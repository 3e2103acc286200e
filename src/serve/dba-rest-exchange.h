#pragma once

#include <libsoup/soup.h>

/* One HTTP request that a worker thread answers while libsoup stays on its own. */
typedef struct _DbaExchange DbaExchange;

/* These two are for the server's thread. Until the reply ends the message is paused, and a client
 * that hangs up cancels the exchange. */
DbaExchange *dba_exchange_new (SoupServerMessage *message, GSocket *socket, GCancellable *shutdown);
void dba_exchange_refuse (SoupServerMessage *message, guint status, const char *code,
                          const char *text);

/* The rest is for the worker. */
GBytes *dba_exchange_get_body (DbaExchange *self);
GCancellable *dba_exchange_get_cancellable (DbaExchange *self);
gboolean dba_exchange_accepts_events (DbaExchange *self);

/* Sends a server-sent event, which makes the reply a stream. */
void dba_exchange_send_event (DbaExchange *self, const char *name, const char *json);

/* Ends the reply, with @json or else with @error, and frees the exchange. In a stream these are the
 * events "answer" and "error". */
void dba_exchange_finish (DbaExchange *self, const char *json, const GError *error);
