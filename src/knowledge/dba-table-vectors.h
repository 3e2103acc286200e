#pragma once

#include "knowledge/dba-lessons.h"
#include "knowledge/dba-schema-cache.h"
#include "llm/dba-model.h"
#include "table/dba-progress.h"

/* The embeddings of a catalog's tables under one model. Whatever takes a GError blocks, on any
 * thread. A vector is a GBytes of gint8, so any bytes of the right length are one. */
typedef struct _DbaTableVectors DbaTableVectors;

/* One use of an embedding model. */
typedef struct
{
  DbaModel *model;
  DbaSchemaCache *cache;
  gboolean patient;  /* waits for every table and for a slow server, as a turn must not */
  DbaModelFunc func; /* hears of each request, and of the progress; may be NULL */
  gpointer user_data;
  DbaProgress *progress; /* or NULL */
  GCancellable *cancellable;

  /* What it has done. */
  guint n_embedded; /* tables */
  gint64 waited_us;
} DbaEmbedder;

/* What tells the model from others. */
char *dba_embedder_dup_name (const DbaEmbedder *self);
GBytes *dba_embedder_embed (DbaEmbedder *self, const char *text, GError **error);

/* Does no I/O. @lessons may be NULL. */
DbaTableVectors *dba_table_vectors_new (DbaCatalog *catalog, DbaLessons *lessons,
                                        const DbaEmbedder *embedder, gsize n_dimensions);
DbaTableVectors *dba_table_vectors_ref (DbaTableVectors *self);
void dba_table_vectors_unref (DbaTableVectors *self);

gboolean dba_table_vectors_are_of (DbaTableVectors *self, const DbaEmbedder *embedder,
                                   gsize n_dimensions);

/* Takes what the cache has, and embeds the rest; but for a few seconds only, unless the embedder is
 * patient. Whatever is done is kept, also after a failure. */
gboolean dba_table_vectors_fill (DbaTableVectors *self, DbaEmbedder *embedder, GError **error);
guint dba_table_vectors_count_missing (DbaTableVectors *self);

/* None may be missing. Returns: for each table, by how many standard deviations it is nearer to
 * @vector than the average table is. That means the same under any model. */
double *dba_table_vectors_compare (DbaTableVectors *self, GBytes *vector);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaTableVectors, dba_table_vectors_unref)
