#pragma once

#include "knowledge/dba-cache-entry.h"

/* One partition of the schema cache, in its three tiers. Whatever takes a cancellable blocks, on
 * any thread. A tier that fails is passed over. A value from Redis may have been written by anyone
 * who can reach the server, so its reader must be safe with any bytes. */
typedef struct _DbaSchemaCache DbaSchemaCache;

typedef struct
{
  guint memory_items;
  guint memory_seconds;
  guint redis_seconds;
} DbaCacheLimits;

#define DBA_DEFAULT_CACHE_LIMITS ((DbaCacheLimits){ 500, 1800, 3600 })

/* Does no I/O. @partition is any text, which is hashed. @path and @redis_url may be NULL. */
DbaSchemaCache *dba_schema_cache_new (const char *partition, const char *path,
                                      const char *redis_url, DbaCacheLimits limits);
DbaSchemaCache *dba_schema_cache_ref (DbaSchemaCache *self);
void dba_schema_cache_unref (DbaSchemaCache *self);

/* An entry without a value. Of @name, its key holds only a hash. */
DbaCacheEntry *dba_schema_cache_new_entry (DbaSchemaCache *self, const char *kind,
                                           const char *name);

/* Looks in each of @tiers in turn, and copies what one of them has to the others.
 * @entries are of DbaCacheEntry. */
void dba_schema_cache_load (DbaSchemaCache *self, DbaTier tiers, GPtrArray *entries,
                            GCancellable *cancellable);
void dba_schema_cache_save (DbaSchemaCache *self, DbaTier tiers, GPtrArray *entries,
                            GCancellable *cancellable);

/* The same for one value. @found_in may be NULL. */
GBytes *dba_schema_cache_load_one (DbaSchemaCache *self, DbaTier tiers, const char *kind,
                                   const char *name, DbaTier *found_in, GCancellable *cancellable);
void dba_schema_cache_save_one (DbaSchemaCache *self, DbaTier tiers, const char *kind,
                                const char *name, GBytes *value, GCancellable *cancellable);

/* Adds a sentence for each tier whose last use failed. */
void dba_schema_cache_list_problems (DbaSchemaCache *self, GPtrArray *problems);

/* "memory", "redis" or "file"; NULL for none. */
const char *dba_tier_get_name (DbaTier tier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSchemaCache, dba_schema_cache_unref)
