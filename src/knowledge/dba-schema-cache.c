/* Outside this process a value is sealed with a checksum of itself and its key, so that one that is
 * damaged or misplaced counts as absent. */

#include "knowledge/dba-schema-cache.h"

#include "base/dba-error.h"
#include "knowledge/dba-cache-file.h"
#include "knowledge/dba-lru.h"
#include "knowledge/dba-redis.h"

#define MAX_FILE_BYTES (256 << 20)

#define HASH_DIGITS 32
#define SEAL_BYTES 16

struct _DbaSchemaCache
{
  char *partition;
  DbaLru *memory;
  DbaRedis *redis; /* or NULL */
  char *path;      /* or NULL */
  guint redis_seconds;

  GMutex lock;
  char *problems[DBA_TIER_FILE + 1]; /* by tier */
};

static char *
dup_hash (const char *text)
{
  char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);

  hash[HASH_DIGITS] = '\0';
  return hash;
}

DbaSchemaCache *
dba_schema_cache_new (const char *partition, const char *path, const char *redis_url,
                      DbaCacheLimits limits)
{
  DbaSchemaCache *self = g_atomic_rc_box_new0 (DbaSchemaCache);

  self->partition = dup_hash (partition);
  self->memory = dba_lru_new (limits.memory_items, limits.memory_seconds * G_TIME_SPAN_SECOND);
  self->redis_seconds = limits.redis_seconds;
  self->redis = redis_url != NULL ? dba_redis_new (redis_url) : NULL;
  self->path = g_strdup (path);
  g_mutex_init (&self->lock);

  return self;
}

DbaSchemaCache *
dba_schema_cache_ref (DbaSchemaCache *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
cache_clear (gpointer data)
{
  DbaSchemaCache *self = data;

  g_free (self->partition);
  dba_lru_free (self->memory);
  g_clear_pointer (&self->redis, dba_redis_free);
  g_free (self->path);
  g_free (self->problems[DBA_TIER_REDIS]);
  g_free (self->problems[DBA_TIER_FILE]);
  g_mutex_clear (&self->lock);
}

void
dba_schema_cache_unref (DbaSchemaCache *self)
{
  g_atomic_rc_box_release_full (self, cache_clear);
}

DbaCacheEntry *
dba_schema_cache_new_entry (DbaSchemaCache *self, const char *kind, const char *name)
{
  g_autofree char *hash = dup_hash (name);
  DbaCacheEntry *entry = g_new0 (DbaCacheEntry, 1);

  entry->key = g_strjoin (":", self->partition, kind, hash, NULL);
  return entry;
}

static void
compute_seal (const char *key, const guint8 *value, gsize length, guint8 *seal)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  gsize seal_length = SEAL_BYTES;

  g_checksum_update (sum, (const guchar *) key, -1);
  g_checksum_update (sum, value, (gssize) length);
  g_checksum_get_digest (sum, seal, &seal_length);
}

static gpointer
dup_sealed (gconstpointer data, gpointer unused)
{
  const DbaCacheEntry *entry = data;
  DbaCacheEntry *copy = g_new0 (DbaCacheEntry, 1);
  gsize length = 0;
  const guint8 *value = g_bytes_get_data (entry->value, &length);
  GByteArray *sealed = g_byte_array_set_size (g_byte_array_new (), SEAL_BYTES);

  compute_seal (entry->key, value, length, sealed->data);
  copy->key = g_strdup (entry->key);
  copy->value = g_byte_array_free_to_bytes (g_byte_array_append (sealed, value, length));

  return copy;
}

static void
unseal (DbaCacheEntry *entry)
{
  g_autoptr (GBytes) sealed = g_steal_pointer (&entry->value);
  gsize length = 0;
  const guint8 *bytes = sealed != NULL ? g_bytes_get_data (sealed, &length) : NULL;
  guint8 seal[SEAL_BYTES];

  if (length < SEAL_BYTES)
    return;

  compute_seal (entry->key, bytes + SEAL_BYTES, length - SEAL_BYTES, seal);
  if (memcmp (seal, bytes, SEAL_BYTES) == 0)
    entry->value = g_bytes_new_from_bytes (sealed, SEAL_BYTES, length - SEAL_BYTES);
}

static void
note_outcome (DbaSchemaCache *self, DbaTier tier, const GError *error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->problems[tier]);
  self->problems[tier] =
      error != NULL && !dba_error_is_cancelled (error) ? g_strdup (error->message) : NULL;
}

static DbaTier
get_tiers (DbaSchemaCache *self)
{
  return DBA_TIER_MEMORY | (self->redis != NULL ? DBA_TIER_REDIS : 0)
         | (self->path != NULL ? DBA_TIER_FILE : 0);
}

static void
load_from (DbaSchemaCache *self, DbaTier tier, GPtrArray *entries, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;

  if (tier == DBA_TIER_REDIS)
    dba_redis_load (self->redis, entries, cancellable, &error);
  else if (tier == DBA_TIER_FILE)
    dba_cache_file_load (self->path, entries, &error);
  note_outcome (self, tier, error);

  for (guint i = 0; i < entries->len; i++)
    {
      DbaCacheEntry *entry = entries->pdata[i];

      if (tier == DBA_TIER_MEMORY)
        entry->value = dba_lru_dup (self->memory, entry->key, g_get_monotonic_time ());
      else
        unseal (entry);
      entry->tier = entry->value != NULL ? tier : DBA_TIER_NONE;
    }
}

static void
save_to (DbaSchemaCache *self, DbaTier tier, GPtrArray *entries, gboolean replace,
         GCancellable *cancellable)
{
  g_autoptr (GPtrArray) sealed = NULL;
  g_autoptr (GError) error = NULL;

  for (guint i = 0; tier == DBA_TIER_MEMORY && i < entries->len; i++)
    dba_lru_set (self->memory, ((DbaCacheEntry *) entries->pdata[i])->key,
                 ((DbaCacheEntry *) entries->pdata[i])->value, g_get_monotonic_time ());
  if (tier == DBA_TIER_MEMORY || entries->len == 0)
    return;

  sealed = g_ptr_array_copy (entries, dup_sealed, NULL);
  g_ptr_array_set_free_func (sealed, dba_cache_entry_free);
  if (tier == DBA_TIER_REDIS)
    dba_redis_save (self->redis, sealed, self->redis_seconds, cancellable, &error);
  else
    dba_cache_file_save (self->path, sealed, replace, MAX_FILE_BYTES, &error);
  note_outcome (self, tier, error);
}

/* Those that were found in one of @tiers; for none, those that were not found. */
static GPtrArray *
select_entries (GPtrArray *entries, DbaTier tiers)
{
  GPtrArray *selected = g_ptr_array_new ();

  for (guint i = 0; i < entries->len; i++)
    {
      DbaCacheEntry *entry = entries->pdata[i];

      if (entry->tier == tiers || (entry->tier & tiers) != 0)
        g_ptr_array_add (selected, entry);
    }

  return selected;
}

void
dba_schema_cache_load (DbaSchemaCache *self, DbaTier tiers, GPtrArray *entries,
                       GCancellable *cancellable)
{
  tiers &= get_tiers (self);

  for (DbaTier tier = DBA_TIER_MEMORY; tier <= DBA_TIER_FILE; tier <<= 1)
    {
      g_autoptr (GPtrArray) missing = select_entries (entries, DBA_TIER_NONE);

      if ((tiers & tier) != 0 && missing->len > 0)
        load_from (self, tier, missing, cancellable);
    }

  /* What is in memory was saved already, and Redis never overwrites what this computer made. */
  for (DbaTier tier = DBA_TIER_MEMORY; tier <= DBA_TIER_FILE; tier <<= 1)
    {
      g_autoptr (GPtrArray) found =
          select_entries (entries, (DBA_TIER_REDIS | DBA_TIER_FILE) & ~tier);

      if ((tiers & tier) != 0)
        save_to (self, tier, found, FALSE, cancellable);
    }
}

void
dba_schema_cache_save (DbaSchemaCache *self, DbaTier tiers, GPtrArray *entries,
                       GCancellable *cancellable)
{
  for (DbaTier tier = DBA_TIER_MEMORY; tier <= DBA_TIER_FILE; tier <<= 1)
    if ((tiers & get_tiers (self) & tier) != 0)
      save_to (self, tier, entries, TRUE, cancellable);
}

GBytes *
dba_schema_cache_load_one (DbaSchemaCache *self, DbaTier tiers, const char *kind, const char *name,
                           DbaTier *found_in, GCancellable *cancellable)
{
  g_autoptr (DbaCacheEntry) entry = dba_schema_cache_new_entry (self, kind, name);
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  g_ptr_array_add (entries, entry);
  dba_schema_cache_load (self, tiers, entries, cancellable);
  if (found_in != NULL)
    *found_in = entry->tier;

  return g_steal_pointer (&entry->value);
}

void
dba_schema_cache_save_one (DbaSchemaCache *self, DbaTier tiers, const char *kind, const char *name,
                           GBytes *value, GCancellable *cancellable)
{
  g_autoptr (DbaCacheEntry) entry = dba_schema_cache_new_entry (self, kind, name);
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  entry->value = g_bytes_ref (value);
  g_ptr_array_add (entries, entry);
  dba_schema_cache_save (self, tiers, entries, cancellable);
}

void
dba_schema_cache_list_problems (DbaSchemaCache *self, GPtrArray *problems)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (gsize i = 0; i < G_N_ELEMENTS (self->problems); i++)
    if (self->problems[i] != NULL)
      g_ptr_array_add (problems, g_strdup (self->problems[i]));
}

const char *
dba_tier_get_name (DbaTier tier)
{
  static const char *const names[] = {
    [DBA_TIER_MEMORY] = "memory",
    [DBA_TIER_REDIS] = "redis",
    [DBA_TIER_FILE] = "file",
  };

  return names[tier];
}
