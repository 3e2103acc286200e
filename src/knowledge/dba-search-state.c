#include "knowledge/dba-search-state.h"

#include "base/dba-files.h"
#include "db/dba-engine.h"

#define STATE_KEY "dba-search-state"
#define PAUSE_US (2 * G_TIME_SPAN_MINUTE)

typedef struct
{
  const DbaSearchSource *source; /* or NULL */
  GObject *owner;

  DbaSchemaCache *cache;
  char *partition, *redis_url; /* that it was made for */
  DbaCacheLimits limits;       /* likewise */
  DbaSearchIndex *index;

  char *failed_model;
  GError *failure;
  gint64 pause_end;
} State;

/* For every State. Never held during I/O. */
static GMutex lock;

static void
state_free (gpointer data)
{
  State *self = data;

  g_clear_object (&self->owner);
  g_clear_pointer (&self->cache, dba_schema_cache_unref);
  g_free (self->partition);
  g_free (self->redis_url);
  g_clear_pointer (&self->index, dba_search_index_unref);
  g_free (self->failed_model);
  g_clear_error (&self->failure);
  g_free (self);
}

static State *
get_state (DbaGuard *guard)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_object_get_data (G_OBJECT (guard), STATE_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (guard), STATE_KEY, g_new0 (State, 1), state_free);

  return g_object_get_data (G_OBJECT (guard), STATE_KEY);
}

void
dba_search_state_attach (DbaGuard *guard, const DbaSearchSource *source, GObject *owner)
{
  State *self = get_state (guard);

  self->source = source;
  g_set_object (&self->owner, owner);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* Not the whole URL, whose options name files that differ between a team's computers. */
static char *
dup_partition (DbaGuard *guard)
{
  const DbaAddress *address = dba_connection_get_address (dba_guard_get_connection (guard));
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s\n%s\n%s\n%u\n%s\n%s", address->engine->id,
                   dba_address_get_option (address, "ssh") ?: "", address->host ?: "",
                   address->port ?: address->engine->default_port, address->database ?: "",
                   address->user ?: "");
  if (policy->scope != NULL)
    qsort (policy->scope, g_strv_length (policy->scope), sizeof (char *), compare_entries);
  for (char **entry = policy->scope; entry != NULL && *entry != NULL; entry++)
    g_string_append_printf (text, "\n%s", *entry);

  return g_string_free (text, FALSE);
}

DbaSchemaCache *
dba_search_state_dup_cache (DbaGuard *guard)
{
  State *self = get_state (guard);
  g_autofree char *partition = dup_partition (guard);
  g_autofree char *url = self->source != NULL ? self->source->dup_redis_url (self->owner) : NULL;
  DbaCacheLimits limits = self->source != NULL && self->source->get_cache_limits != NULL
                              ? self->source->get_cache_limits (self->owner)
                              : DBA_DEFAULT_CACHE_LIMITS;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (self->cache == NULL || !g_str_equal (partition, self->partition)
      || g_strcmp0 (url, self->redis_url) != 0
      || memcmp (&limits, &self->limits, sizeof limits) != 0)
    {
      g_autofree char *path =
          self->source != NULL ? dba_files_build_cache_path ("search.db") : NULL;

      g_clear_pointer (&self->cache, dba_schema_cache_unref);
      g_free (self->partition);
      g_free (self->redis_url);
      self->cache = dba_schema_cache_new (partition, path, url, limits);
      self->limits = limits;
      self->partition = g_steal_pointer (&partition);
      self->redis_url = g_steal_pointer (&url);
    }

  return dba_schema_cache_ref (self->cache);
}

DbaSearchIndex *
dba_search_state_load_index (DbaGuard *guard, DbaCatalog *catalog, GCancellable *cancellable)
{
  State *self = get_state (guard);

  /* Tables can be found without the lessons, and whoever shows those reports their failure. */
  g_autoptr (DbaLessons) lessons = dba_lessons_load_visible (guard, cancellable, NULL);
  g_autoptr (DbaSearchIndex) old = NULL;
  DbaSearchIndex *index = NULL;

  g_mutex_lock (&lock);
  if (self->index != NULL && self->index->catalog == catalog && self->index->lessons == lessons)
    index = dba_search_index_ref (self->index);
  g_mutex_unlock (&lock);
  if (index != NULL)
    return index;

  index = dba_search_index_new (catalog, lessons);
  g_mutex_lock (&lock);
  old = self->index;
  self->index = dba_search_index_ref (index);
  g_mutex_unlock (&lock);

  return index;
}

DbaModel *
dba_search_state_open_embedder (DbaGuard *guard, GCancellable *cancellable, GError **error)
{
  State *self = get_state (guard);

  return self->source != NULL ? self->source->open_embedder (self->owner, cancellable, error)
                              : NULL;
}

void
dba_search_state_note_failure (DbaGuard *guard, const DbaEmbedder *embedder, const GError *failure)
{
  State *self = get_state (guard);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_free (self->failed_model);
  g_clear_error (&self->failure);
  self->failed_model = dba_embedder_dup_name (embedder);
  self->failure = g_error_copy (failure);
  self->pause_end = g_get_monotonic_time () + PAUSE_US;
}

gboolean
dba_search_state_check_embedder (DbaGuard *guard, const DbaEmbedder *embedder, GError **error)
{
  State *self = get_state (guard);
  g_autofree char *model = dba_embedder_dup_name (embedder);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (g_get_monotonic_time () >= self->pause_end || !g_str_equal (model, self->failed_model))
    return TRUE;

  g_propagate_error (error, g_error_copy (self->failure));
  return FALSE;
}

void
dba_search_state_forgive (DbaGuard *guard)
{
  State *self = get_state (guard);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  self->pause_end = 0;
  g_clear_pointer (&self->cache, dba_schema_cache_unref);
}
