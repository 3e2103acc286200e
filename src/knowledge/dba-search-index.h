#pragma once

#include "knowledge/dba-join-graph.h"
#include "knowledge/dba-table-vectors.h"
#include "knowledge/dba-word-index.h"

/* What is derived from one catalog and one set of lessons in order to search them. The costly
 * parts are made when they are first needed. Whatever takes a GError blocks, on any thread. */
typedef struct
{
  DbaCatalog *catalog;
  DbaLessons *lessons; /* or NULL */
  DbaJoinGraph *graph;
  char *digest; /* the same on any computer for the same tables and notes */
} DbaSearchIndex;

DbaSearchIndex *dba_search_index_new (DbaCatalog *catalog, DbaLessons *lessons);
DbaSearchIndex *dba_search_index_ref (DbaSearchIndex *self);
void dba_search_index_unref (DbaSearchIndex *self);

/* Lends them. @found_in is DBA_TIER_NONE if they had to be made. */
DbaWordIndex *dba_search_index_load_words (DbaSearchIndex *self, DbaSchemaCache *cache,
                                           DbaTier *found_in, GCancellable *cancellable,
                                           GError **error);

/* Those of that model, which may yet have to be filled. */
DbaTableVectors *dba_search_index_dup_vectors (DbaSearchIndex *self, const DbaEmbedder *embedder,
                                               gsize n_dimensions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSearchIndex, dba_search_index_unref)
