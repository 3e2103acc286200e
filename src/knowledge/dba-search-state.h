#pragma once

#include "guard/dba-guard.h"
#include "knowledge/dba-search-index.h"

/* What a guard keeps from one search to the next. Any thread. */

/* Where its settings come from. They are asked for at each search, so a change applies at once. */
typedef struct
{
  char *(*dup_redis_url) (GObject *owner); /* NULL for none */

  /* Blocks. NULL without an error means that none is set. */
  DbaModel *(*open_embedder) (GObject *owner, GCancellable *cancellable, GError **error);

  DbaCacheLimits (*get_cache_limits) (GObject *owner); /* optional */
} DbaSearchSource;

/* For a new guard. It does no I/O. Without it a search uses memory and keywords alone. */
void dba_search_state_attach (DbaGuard *guard, const DbaSearchSource *source, GObject *owner);

/* The partition of this database, account and scope. */
DbaSchemaCache *dba_search_state_dup_cache (DbaGuard *guard);

/* Blocks. @catalog is the guard's. */
DbaSearchIndex *dba_search_state_load_index (DbaGuard *guard, DbaCatalog *catalog,
                                             GCancellable *cancellable);

/* Blocks. NULL without an error means that none is set. */
DbaModel *dba_search_state_open_embedder (DbaGuard *guard, GCancellable *cancellable,
                                          GError **error);

/* A model that has failed is left alone for a while, during which the check fails in its stead. */
void dba_search_state_note_failure (DbaGuard *guard, const DbaEmbedder *embedder,
                                    const GError *failure);
gboolean dba_search_state_check_embedder (DbaGuard *guard, const DbaEmbedder *embedder,
                                          GError **error);

/* Has the next search try Redis and the embedding model, though they failed a moment ago. */
void dba_search_state_forgive (DbaGuard *guard);
