#include "config.h"

#include "knowledge/dba-search-index.h"

/* Raise it when the word index or the ranking changes, so that cached ones are passed over. */
#define FORMAT "1"

typedef struct
{
  DbaSearchIndex public;

  GMutex lock;
  DbaWordIndex *words; /* once set, it stays */
  DbaTableVectors *vectors;
} Index;

static void
add_text (GChecksum *sum, const char *text)
{
  g_checksum_update (sum, (const guchar *) (text ?: ""), (gssize) strlen (text ?: "") + 1);
}

static void
add_table (GChecksum *sum, const DbaSearchIndex *self, guint place)
{
  const DbaTable *table = self->catalog->tables->pdata[place];
  GArray *neighbours = self->graph->neighbours[place];
  g_autofree char *counts = g_strdup_printf ("%u %u", table->columns->len, neighbours->len);

  add_text (sum, counts);
  add_text (sum, table->schema);
  add_text (sum, table->name);
  add_text (sum, table->comment);
  add_text (sum, dba_lessons_get_note (self->lessons, self->catalog, table, NULL));
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];

      add_text (sum, column->name);
      add_text (sum, column->comment);
      add_text (sum, dba_lessons_get_note (self->lessons, self->catalog, table, column->name));
    }
  g_checksum_update (sum, (const guchar *) neighbours->data,
                     (gssize) (neighbours->len * sizeof (guint)));
}

DbaSearchIndex *
dba_search_index_new (DbaCatalog *catalog, DbaLessons *lessons)
{
  Index *index = g_atomic_rc_box_new0 (Index);
  DbaSearchIndex *self = &index->public;
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);

  g_mutex_init (&index->lock);
  self->catalog = dba_catalog_ref (catalog);
  self->lessons = lessons != NULL ? dba_lessons_ref (lessons) : NULL;
  self->graph = dba_join_graph_new (catalog);

  add_text (sum, PACKAGE_VERSION " " FORMAT);
  for (guint i = 0; i < catalog->tables->len; i++)
    add_table (sum, self, i);
  self->digest = g_strdup (g_checksum_get_string (sum));

  return self;
}

DbaSearchIndex *
dba_search_index_ref (DbaSearchIndex *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
index_clear (gpointer data)
{
  Index *index = data;

  g_clear_pointer (&index->words, dba_word_index_free);
  g_clear_pointer (&index->vectors, dba_table_vectors_unref);
  dba_join_graph_free (index->public.graph);
  g_clear_pointer (&index->public.lessons, dba_lessons_unref);
  dba_catalog_unref (index->public.catalog);
  g_free (index->public.digest);
  g_mutex_clear (&index->lock);
}

void
dba_search_index_unref (DbaSearchIndex *self)
{
  g_atomic_rc_box_release_full (self, index_clear);
}

/* The digest heads the value instead of being in the key, so that a new index replaces the old. */
static DbaWordIndex *
load_saved_words (DbaSearchIndex *self, DbaSchemaCache *cache)
{
  g_autoptr (GBytes) saved =
      dba_schema_cache_load_one (cache, DBA_TIER_FILE, "words", "", NULL, NULL);
  gsize head = strlen (self->digest);
  g_autoptr (GBytes) rest = NULL;

  if (saved == NULL || g_bytes_get_size (saved) <= head
      || memcmp (g_bytes_get_data (saved, NULL), self->digest, head) != 0)
    return NULL;

  rest = g_bytes_new_from_bytes (saved, head, g_bytes_get_size (saved) - head);
  return dba_word_index_new_from_bytes (rest);
}

static void
save_words (DbaSearchIndex *self, DbaWordIndex *words, DbaSchemaCache *cache)
{
  g_autoptr (GBytes) rest = dba_word_index_to_bytes (words);
  GString *whole = g_string_new (self->digest);
  g_autoptr (GBytes) value = g_string_free_to_bytes (
      g_string_append_len (whole, g_bytes_get_data (rest, NULL), (gssize) g_bytes_get_size (rest)));

  dba_schema_cache_save_one (cache, DBA_TIER_FILE, "words", "", value, NULL);
}

DbaWordIndex *
dba_search_index_load_words (DbaSearchIndex *self, DbaSchemaCache *cache, DbaTier *found_in,
                             GCancellable *cancellable, GError **error)
{
  Index *index = (Index *) self;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);

  *found_in = index->words != NULL ? DBA_TIER_MEMORY : DBA_TIER_FILE;
  index->words = index->words ?: load_saved_words (self, cache);
  if (index->words != NULL)
    return index->words;

  *found_in = DBA_TIER_NONE;
  index->words = dba_word_index_new (self->catalog, self->lessons, cancellable, error);
  if (index->words != NULL)
    save_words (self, index->words, cache);

  return index->words;
}

DbaTableVectors *
dba_search_index_dup_vectors (DbaSearchIndex *self, const DbaEmbedder *embedder, gsize n_dimensions)
{
  Index *index = (Index *) self;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&index->lock);

  if (index->vectors != NULL && !dba_table_vectors_are_of (index->vectors, embedder, n_dimensions))
    g_clear_pointer (&index->vectors, dba_table_vectors_unref);
  if (index->vectors == NULL)
    index->vectors = dba_table_vectors_new (self->catalog, self->lessons, embedder, n_dimensions);

  return dba_table_vectors_ref (index->vectors);
}
