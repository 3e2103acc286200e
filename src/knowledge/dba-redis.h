#pragma once

#include "knowledge/dba-cache-entry.h"

/* A Redis server as a cache. Whatever takes a cancellable blocks, on any thread, for a few seconds
 * at most. After a failure the server is left alone for a while, and calls fail at once. No message
 * holds the URL, or anything that the server said. */
typedef struct _DbaRedis DbaRedis;

/* redis://[[USER]:PASSWORD@]HOST[:PORT][/NUMBER], the same with rediss for TLS, or unix:///PATH.
 * It does no I/O, and a mistake in @url is reported on use. */
DbaRedis *dba_redis_new (const char *url);
void dba_redis_free (DbaRedis *self);

/* The secret that is sent when the server asks for a password and @url has none. */
char *dba_redis_dup_secret_id (const char *url);

/* @entries are of DbaCacheEntry. A slow server may leave some of them out. */
gboolean dba_redis_load (DbaRedis *self, GPtrArray *entries, GCancellable *cancellable,
                         GError **error);
gboolean dba_redis_save (DbaRedis *self, GPtrArray *entries, guint seconds,
                         GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRedis, dba_redis_free)
