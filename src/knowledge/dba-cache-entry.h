#pragma once

#include <gio/gio.h>

typedef enum
{
  DBA_TIER_NONE = 0,
  DBA_TIER_MEMORY = 1 << 0,
  DBA_TIER_REDIS = 1 << 1,
  DBA_TIER_FILE = 1 << 2,
} DbaTier;

/* What a tier of the schema cache loads and saves. */
typedef struct
{
  char *key;
  GBytes *value; /* NULL until it is found */
  DbaTier tier;  /* where it was found */
} DbaCacheEntry;

static inline void
dba_cache_entry_free (gpointer data)
{
  DbaCacheEntry *self = data;

  g_free (self->key);
  g_clear_pointer (&self->value, g_bytes_unref);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCacheEntry, dba_cache_entry_free)
