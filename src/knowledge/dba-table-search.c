#include "knowledge/dba-table-search.h"

#include "base/dba-error.h"
#include "db/dba-connection.h"
#include "knowledge/dba-hot-tables.h"
#include "knowledge/dba-search-state.h"
#include "knowledge/dba-search-words.h"
#include "knowledge/dba-table-ranking.h"

#include <glib/gi18n.h>

/* A ranking is not worth a place on the disk, nor is a trace of the question wanted there. */
#define RANKING_TIERS (DBA_TIER_MEMORY | DBA_TIER_REDIS)

/* One search under way. */
typedef struct
{
  DbaGuard *guard;
  DbaSearchIndex *index;
  DbaSchemaCache *cache;
  DbaEmbedder embedder; /* its model is NULL if there is none */
  GCancellable *cancellable;
  DbaFound *found;
} Search;

static _Thread_local DbaModelFunc listener;
static _Thread_local gpointer listener_data;

void
dba_table_search_listen (DbaModelFunc func, gpointer user_data)
{
  listener = func;
  listener_data = user_data;
}

void
dba_found_free (DbaFound *self)
{
  dba_catalog_unref (self->catalog);
  g_ptr_array_unref (self->tables);
  g_clear_pointer (&self->joins, dba_joins_unref);
  g_ptr_array_unref (self->problems);
  g_free (self);
}

static Search
search_begin (DbaGuard *guard, DbaCatalog *catalog, GCancellable *cancellable)
{
  DbaSchemaCache *cache = dba_search_state_dup_cache (guard);
  DbaFound *found = g_new0 (DbaFound, 1);

  found->catalog = dba_catalog_ref (catalog);
  found->tables = g_ptr_array_new ();
  found->problems = g_ptr_array_new_with_free_func (g_free);

  return (Search){
    .guard = guard,
    .index = dba_search_state_load_index (guard, catalog, cancellable),
    .cache = cache,
    .embedder = { NULL, cache, FALSE, listener, listener_data, NULL, cancellable },
    .cancellable = cancellable,
    .found = found,
  };
}

static DbaFound *
search_finish (Search *self, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;

  self->found->n_embedded = self->embedder.n_embedded;
  self->found->waited_us = self->embedder.waited_us;
  dba_schema_cache_list_problems (self->cache, self->found->problems);
  return g_steal_pointer (&self->found);
}

static void
search_clear (Search *self)
{
  dba_search_index_unref (self->index);
  dba_schema_cache_unref (self->cache);
  g_clear_object (&self->embedder.model);
  g_clear_pointer (&self->found, dba_found_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

/* Also NULL without an error, while some tables have no vector. */
static double *
compare_meanings (Search *self, const char *text, GError **error)
{
  g_autoptr (GBytes) vector = dba_embedder_embed (&self->embedder, text, error);
  g_autoptr (DbaTableVectors) vectors = NULL;
  guint n_missing = 0;

  if (vector == NULL)
    return NULL;

  vectors = dba_search_index_dup_vectors (self->index, &self->embedder, g_bytes_get_size (vector));
  if (!dba_table_vectors_fill (vectors, &self->embedder, error))
    return NULL;
  if ((n_missing = dba_table_vectors_count_missing (vectors)) == 0)
    return dba_table_vectors_compare (vectors, vector);

  g_ptr_array_add (self->found->problems,
                   g_strdup_printf (ngettext ("%'u table has no embedding yet",
                                              "%'u tables have no embedding yet", n_missing),
                                    n_missing));
  return NULL;
}

static void
do_without_model (Search *self, const GError *failure)
{
  char *problem = g_strdup_printf (_ ("Searching by keywords alone: %s"), failure->message);

  g_ptr_array_add (self->found->problems, problem);
  if (listener != NULL && !dba_error_is_cancelled (failure))
    listener (DBA_MODEL_EVENT_STATUS, problem, NULL, listener_data);
}

static double *
try_meanings (Search *self, const char *text)
{
  g_autoptr (GError) failure = NULL;
  double *nearness = NULL;

  if (dba_search_state_check_embedder (self->guard, &self->embedder, &failure))
    {
      nearness = compare_meanings (self, text, &failure);
      if (failure != NULL && !dba_error_is_cancelled (failure))
        dba_search_state_note_failure (self->guard, &self->embedder, failure);
    }
  if (failure != NULL)
    do_without_model (self, failure);

  return nearness;
}

static DbaWordIndex *
load_words (Search *self, GError **error)
{
  return dba_search_index_load_words (self->index, self->cache, &self->found->words_tier,
                                      self->cancellable, error);
}

static GBytes *
load_ranking (Search *self, const char *text, gboolean blend, GError **error)
{
  g_autofree char *model = blend ? dba_embedder_dup_name (&self->embedder) : NULL;
  g_autofree char *name = g_strjoin ("\n", self->index->digest, model ?: "", text, NULL);
  GBytes *ranking = dba_schema_cache_load_one (self->cache, RANKING_TIERS, "ranking", name,
                                               &self->found->ranking_tier, self->cancellable);
  g_autofree double *nearness = NULL;
  DbaWordIndex *words = NULL;

  self->found->blended = blend;
  if (ranking != NULL)
    return ranking;
  if (blend && (nearness = try_meanings (self, text)) == NULL)
    return load_ranking (self, text, FALSE, error);
  if ((words = load_words (self, error)) == NULL)
    return NULL;

  ranking = dba_table_ranking_compute (self->index->catalog, self->index->graph, words, text,
                                       nearness, error);
  if (ranking != NULL)
    dba_schema_cache_save_one (self->cache, RANKING_TIERS, "ranking", name, ranking,
                               self->cancellable);

  return ranking;
}

static gboolean
find_best (Search *self, const char *text, guint limit, GHashTable *heats, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GBytes) ranking = NULL;

  self->embedder.model = dba_search_state_open_embedder (self->guard, self->cancellable, &failure);
  if (failure != NULL)
    do_without_model (self, failure);
  if ((ranking = load_ranking (self, text, self->embedder.model != NULL, error)) == NULL)
    return FALSE;

  g_ptr_array_extend_and_steal (self->found->tables,
                                dba_table_ranking_choose (ranking, self->index->catalog,
                                                          self->index->graph, heats, limit,
                                                          &self->found->n_words));
  return TRUE;
}

static int
compare_heats (gconstpointer a, gconstpointer b, gpointer heats)
{
  const double *first = g_hash_table_lookup (heats, *(DbaTable *const *) a);
  const double *second = g_hash_table_lookup (heats, *(DbaTable *const *) b);
  double difference = (second != NULL ? *second : 0) - (first != NULL ? *first : 0);

  return (difference > 0) - (difference < 0);
}

static void
find_any (DbaFound *found, guint limit, GHashTable *heats)
{
  g_ptr_array_extend (found->tables, found->catalog->tables, NULL, NULL);
  if (heats != NULL)
    g_ptr_array_sort_with_data (found->tables, compare_heats, heats);
  g_ptr_array_set_size (found->tables, (int) MIN (found->tables->len, limit));
}

DbaFound *
dba_table_search_run (DbaGuard *guard, DbaCatalog *catalog, const char *text, guint limit,
                      DbaSearchMode mode, GCancellable *cancellable, GError **error)
{
  g_auto (Search) self = search_begin (guard, catalog, cancellable);
  g_autofree char *explained = dba_search_words_explain (text ?: "", self.index->lessons);
  g_autoptr (GHashTable) heats =
      mode == DBA_SEARCH_FAVOUR_HOT ? dba_hot_tables_load (self.cache, catalog, cancellable) : NULL;

  if (*explained == '\0' || catalog->tables->len == 0)
    find_any (self.found, limit, heats);
  else if (!find_best (&self, explained, limit, heats, error))
    return NULL;

  self.found->joins = dba_joins_ref (self.index->graph->joins);
  return search_finish (&self, error);
}

DbaCatalog *
dba_table_search_load_catalog (DbaGuard *guard, GCancellable *cancellable, GError **error)
{
  gboolean changed = dba_connection_has_new_schema (dba_guard_get_connection (guard), cancellable);

  return dba_guard_load_catalog (guard, changed, cancellable, error);
}

static DbaFound *
prepare (DbaGuard *guard, DbaCatalog *catalog, DbaProgress *progress, GCancellable *cancellable,
         GError **error)
{
  g_auto (Search) self = search_begin (guard, catalog, cancellable);

  /* Loading these tries Redis, which there may be nothing else to send to. */
  g_autoptr (GHashTable) heats = dba_hot_tables_load (self.cache, catalog, cancellable);
  g_autofree double *nearness = NULL;
  GError *failure = NULL;

  self.embedder.patient = TRUE;
  self.embedder.progress = progress;
  if (load_words (&self, &failure) != NULL)
    self.embedder.model = dba_search_state_open_embedder (guard, cancellable, &failure);

  /* Any text tells how long the model's vectors are. */
  if (self.embedder.model != NULL)
    nearness = compare_meanings (&self, "table", &failure);
  self.found->blended = nearness != NULL;
  if (failure == NULL)
    return search_finish (&self, error);

  g_propagate_error (error, failure);
  return NULL;
}

DbaFound *
dba_table_search_prepare (DbaGuard *guard, DbaProgress *progress, GCancellable *cancellable,
                          GError **error)
{
  g_autoptr (DbaCatalog) catalog = dba_table_search_load_catalog (guard, cancellable, error);

  dba_search_state_forgive (guard);
  return catalog != NULL ? prepare (guard, catalog, progress, cancellable, error) : NULL;
}

void
dba_table_search_note_use (DbaGuard *guard, GPtrArray *tables, GCancellable *cancellable)
{
  g_autoptr (DbaSchemaCache) cache = dba_search_state_dup_cache (guard);

  if (tables->len > 0)
    dba_hot_tables_note (cache, tables, cancellable);
}
