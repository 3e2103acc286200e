#include "knowledge/dba-table-vectors.h"

#include "base/dba-deadline.h"
#include "base/dba-error.h"
#include "knowledge/dba-name-words.h"
#include "llm/dba-model.h"

#include <glib/gi18n.h>
#include <math.h>

/* Small models take 512 tokens, and llama-server refuses more. */
#define MAX_TEXT_CHARS 500
#define MAX_DIMENSIONS 16384

/* What a search spends on tables that have no vector yet, and on any one request. */
#define FILL_US (3 * G_TIME_SPAN_SECOND)
#define REQUEST_SECONDS 10

/* Batches grow while they are quick, so that a slow computer still keeps to those times. */
#define FIRST_BATCH 8
#define MAX_BATCH 100
#define QUICK_US (G_TIME_SPAN_SECOND / 2)

#define TIERS (DBA_TIER_REDIS | DBA_TIER_FILE)

struct _DbaTableVectors
{
  DbaCatalog *catalog;
  DbaLessons *lessons;
  char *model;
  gsize n_dimensions;

  GMutex lock;      /* not held during I/O */
  GBytes **vectors; /* for each table; once set, it stays */
  double *lengths;
  guint n_missing;
};

char *
dba_embedder_dup_name (const DbaEmbedder *self)
{
  const DbaModelConfig *config = dba_model_get_config (self->model);

  return g_strjoin ("\n", config->provider->id, config->base_url, config->model, NULL);
}

/* Only a vector's direction counts, and a byte for each dimension keeps that well enough. */
static GBytes *
quantize (GArray *numbers)
{
  gint8 *bytes = g_new0 (gint8, numbers->len);
  float largest = 0;

  for (guint i = 0; i < numbers->len; i++)
    largest = fmaxf (largest, fabsf (g_array_index (numbers, float, i)));
  for (guint i = 0; isnormal (largest) && i < numbers->len; i++)
    bytes[i] = (gint8) lroundf (g_array_index (numbers, float, i) / largest * G_MAXINT8);

  return g_bytes_new_take (bytes, numbers->len);
}

/* Returns: (element-type GArray) */
static GPtrArray *
request (DbaEmbedder *self, const char *const *texts, GError **error)
{
  g_autoptr (DbaDeadline) deadline =
      self->patient ? NULL : dba_deadline_new (REQUEST_SECONDS * 1000, self->cancellable);
  gint64 start = g_get_monotonic_time ();
  GPtrArray *vectors = dba_model_embed (
      self->model, texts, self->func, self->user_data,
      deadline != NULL ? dba_deadline_get_cancellable (deadline) : self->cancellable, error);

  self->waited_us += g_get_monotonic_time () - start;
  if (vectors == NULL && deadline != NULL && dba_deadline_has_passed (deadline))
    {
      g_clear_error (error);
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("%s gave no embeddings within %d seconds"),
          dba_model_config_get_title (dba_model_get_config (self->model)), REQUEST_SECONDS);
    }

  return vectors;
}

static gboolean
refuse_size (const DbaEmbedder *self, GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("%s gave embeddings of the wrong size"),
               dba_model_config_get_title (dba_model_get_config (self->model)));
  return FALSE;
}

static char *
dup_beginning (const char *text)
{
  return g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_TEXT_CHARS));
}

GBytes *
dba_embedder_embed (DbaEmbedder *self, const char *text, GError **error)
{
  g_autofree char *beginning = dup_beginning (text);
  g_autoptr (GPtrArray) vectors = request (self, (const char *[]){ beginning, NULL }, error);

  if (vectors == NULL)
    return NULL;
  if (((GArray *) vectors->pdata[0])->len <= MAX_DIMENSIONS)
    return quantize (vectors->pdata[0]);

  refuse_size (self, error);
  return NULL;
}

DbaTableVectors *
dba_table_vectors_new (DbaCatalog *catalog, DbaLessons *lessons, const DbaEmbedder *embedder,
                       gsize n_dimensions)
{
  DbaTableVectors *self = g_atomic_rc_box_new0 (DbaTableVectors);

  self->catalog = dba_catalog_ref (catalog);
  self->lessons = lessons != NULL ? dba_lessons_ref (lessons) : NULL;
  self->model = dba_embedder_dup_name (embedder);
  self->n_dimensions = n_dimensions;
  self->n_missing = catalog->tables->len;
  self->vectors = g_new0 (GBytes *, self->n_missing);
  self->lengths = g_new0 (double, self->n_missing);
  g_mutex_init (&self->lock);

  return self;
}

DbaTableVectors *
dba_table_vectors_ref (DbaTableVectors *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
vectors_clear (gpointer data)
{
  DbaTableVectors *self = data;

  for (guint i = 0; i < self->catalog->tables->len; i++)
    g_clear_pointer (&self->vectors[i], g_bytes_unref);
  g_free (self->vectors);
  g_free (self->lengths);
  g_free (self->model);
  g_clear_pointer (&self->lessons, dba_lessons_unref);
  dba_catalog_unref (self->catalog);
  g_mutex_clear (&self->lock);
}

void
dba_table_vectors_unref (DbaTableVectors *self)
{
  g_atomic_rc_box_release_full (self, vectors_clear);
}

gboolean
dba_table_vectors_are_of (DbaTableVectors *self, const DbaEmbedder *embedder, gsize n_dimensions)
{
  g_autofree char *model = dba_embedder_dup_name (embedder);

  return self->n_dimensions == n_dimensions && g_str_equal (self->model, model);
}

guint
dba_table_vectors_count_missing (DbaTableVectors *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->n_missing;
}

static void
append_name (GString *text, const char *name, const char *separator)
{
  dba_name_words_append (text, name);
  if (g_str_has_suffix (text->str, " "))
    g_string_truncate (text, text->len - 1);
  g_string_append (text, separator);
}

static void
append_prose (GString *text, const char *prose)
{
  if (prose != NULL)
    g_string_append_printf (text, "%s. ", prose);
}

/* Such as "sales invoice lines: invoice id, unit price". What says most comes before the cut. */
static char *
describe (DbaTableVectors *self, const DbaTable *table)
{
  g_autoptr (GString) text = g_string_new (NULL);
  DbaTableColumn **columns = (DbaTableColumn **) table->columns->pdata;

  if (!g_str_equal (table->schema, self->catalog->default_schema))
    append_name (text, table->schema, " ");
  append_name (text, table->name, ": ");
  append_prose (text, dba_lessons_get_note (self->lessons, self->catalog, table, NULL));
  append_prose (text, table->comment);
  for (guint i = 0; i < table->columns->len; i++)
    append_name (text, columns[i]->name, i + 1 < table->columns->len ? ", " : ". ");
  for (guint i = 0; i < table->columns->len; i++)
    {
      append_prose (text,
                    dba_lessons_get_note (self->lessons, self->catalog, table, columns[i]->name));
      append_prose (text, columns[i]->comment);
    }

  return dup_beginning (g_strchomp (text->str));
}

/* The fixed inner loop is one that compilers turn into vector instructions. */
static int
multiply (const gint8 *a, const gint8 *b, gsize length)
{
  int sum = 0;
  gsize i = 0;

  for (; i + 16 <= length; i += 16)
    for (gsize k = 0; k < 16; k++)
      sum += a[i + k] * b[i + k];
  for (; i < length; i++)
    sum += a[i] * b[i];

  return sum;
}

/* A table that has no vector yet. */
typedef struct
{
  guint place;
  char *text;
  DbaCacheEntry *entry;
} Gap;

static void
gap_clear (gpointer data)
{
  Gap *gap = data;

  g_free (gap->text);
  dba_cache_entry_free (gap->entry);
}

static GArray *
list_gaps (DbaTableVectors *self, DbaSchemaCache *cache)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (Gap));

  g_array_set_clear_func (gaps, gap_clear);
  for (guint i = 0; self->n_missing > 0 && i < self->catalog->tables->len; i++)
    if (self->vectors[i] == NULL)
      {
        Gap gap = { i, describe (self, self->catalog->tables->pdata[i]) };
        g_autofree char *name =
            g_strdup_printf ("%s\n%zu\n%s", self->model, self->n_dimensions, gap.text);

        gap.entry = dba_schema_cache_new_entry (cache, "vector", name);
        g_array_append_val (gaps, gap);
      }

  return gaps;
}

/* Returns: whether the table now has a vector, which may be one that another thread made. */
static gboolean
close_gap (DbaTableVectors *self, const Gap *gap)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gsize length = 0;
  const gint8 *numbers =
      gap->entry->value != NULL ? g_bytes_get_data (gap->entry->value, &length) : NULL;

  if (self->vectors[gap->place] == NULL && numbers != NULL && length == self->n_dimensions)
    {
      self->vectors[gap->place] = g_bytes_ref (gap->entry->value);
      self->lengths[gap->place] = sqrt (multiply (numbers, numbers, length));
      self->n_missing--;
    }

  return self->vectors[gap->place] != NULL;
}

static void
load_gaps (DbaTableVectors *self, DbaEmbedder *embedder, GArray *gaps)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  for (guint i = 0; i < gaps->len; i++)
    g_ptr_array_add (entries, g_array_index (gaps, Gap, i).entry);
  dba_schema_cache_load (embedder->cache, TIERS, entries, embedder->cancellable);
  for (guint i = 0; i < gaps->len; i++)
    close_gap (self, &g_array_index (gaps, Gap, i));
}

static void
report_progress (DbaTableVectors *self, DbaEmbedder *embedder)
{
  guint total = self->catalog->tables->len;
  guint done = total - dba_table_vectors_count_missing (self);
  g_autofree char *status = g_strdup_printf (_ ("Indexing tables: %'u of %'u…"), done, total);

  if (embedder->progress != NULL)
    g_atomic_int_set (&embedder->progress->per_mille, (int) (1000.0 * done / total));
  if (embedder->func != NULL)
    embedder->func (DBA_MODEL_EVENT_STATUS, status, NULL, embedder->user_data);
}

/* @batch is of Gap. */
static gboolean
embed_gaps (DbaTableVectors *self, DbaEmbedder *embedder, GPtrArray *batch, GError **error)
{
  g_autofree const char **texts = g_new0 (const char *, batch->len + 1);
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();
  g_autoptr (GPtrArray) vectors = NULL;

  report_progress (self, embedder);
  for (guint i = 0; i < batch->len; i++)
    texts[i] = ((Gap *) batch->pdata[i])->text;
  if ((vectors = request (embedder, texts, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < batch->len; i++)
    {
      const Gap *gap = batch->pdata[i];

      g_clear_pointer (&gap->entry->value, g_bytes_unref);
      gap->entry->value = quantize (vectors->pdata[i]);
      if (!close_gap (self, gap))
        return refuse_size (embedder, error);
      g_ptr_array_add (entries, gap->entry);
    }

  embedder->n_embedded += batch->len;
  dba_schema_cache_save (embedder->cache, TIERS, entries, embedder->cancellable);
  return TRUE;
}

gboolean
dba_table_vectors_fill (DbaTableVectors *self, DbaEmbedder *embedder, GError **error)
{
  g_autoptr (GArray) gaps = list_gaps (self, embedder->cache);
  guint size = FIRST_BATCH;
  gint64 end = 0;

  load_gaps (self, embedder, gaps);
  end = embedder->patient ? G_MAXINT64 : g_get_monotonic_time () + FILL_US;

  for (guint next = 0; next < gaps->len && g_get_monotonic_time () < end;)
    {
      g_autoptr (GPtrArray) batch = g_ptr_array_new ();
      gint64 start = g_get_monotonic_time ();

      for (; next < gaps->len && batch->len < size; next++)
        if (!close_gap (self, &g_array_index (gaps, Gap, next)))
          g_ptr_array_add (batch, &g_array_index (gaps, Gap, next));
      if (batch->len > 0 && !embed_gaps (self, embedder, batch, error))
        return FALSE;
      if (g_get_monotonic_time () - start < QUICK_US)
        size = MIN (2 * size, MAX_BATCH);
    }

  return TRUE;
}

double *
dba_table_vectors_compare (DbaTableVectors *self, GBytes *vector)
{
  guint n_tables = self->catalog->tables->len;
  double *nearness = g_new0 (double, n_tables);
  double mean = 0;
  double variance = 0;

  for (guint i = 0; i < n_tables; i++)
    {
      nearness[i] = multiply (g_bytes_get_data (vector, NULL),
                              g_bytes_get_data (self->vectors[i], NULL), self->n_dimensions)
                    / MAX (self->lengths[i], 1);
      mean += nearness[i] / n_tables;
    }
  for (guint i = 0; i < n_tables; i++)
    variance += (nearness[i] - mean) * (nearness[i] - mean) / n_tables;
  for (guint i = 0; i < n_tables; i++)
    nearness[i] = (nearness[i] - mean) / MAX (sqrt (variance), 1e-3);

  return nearness;
}
