#pragma once

#include "app/dba-core.h"

/* The REST API, on loopback. It belongs to the thread whose default context it was made in. */
typedef struct _DbaRestServer DbaRestServer;

/* It is listening when this returns. A @port of 0 takes a free one. */
DbaRestServer *dba_rest_server_new (DbaCore *core, GPtrArray *guards, const char *token, guint port,
                                    GError **error);
char *dba_rest_server_dup_url (DbaRestServer *self);

/* Blocks, running that context, until @cancellable fires. */
void dba_rest_server_run (DbaRestServer *self, GCancellable *cancellable);

/* Cancels the turns that are under way, and waits for them. */
void dba_rest_server_free (DbaRestServer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRestServer, dba_rest_server_free)
