#pragma once

#include "knowledge/dba-join-graph.h"
#include "knowledge/dba-word-index.h"

/* A ranking is a GBytes of these, best first, so that it can be cached as it is. */
typedef struct
{
  guint32 place;   /* in the catalog */
  guint32 n_words; /* of the question that the table has itself */
  float score;
} DbaRank;

/* Ranks the tables that have anything to do with @text. @nearness is what
 * dba_table_vectors_compare() gave, or NULL. */
GBytes *dba_table_ranking_compute (DbaCatalog *catalog, const DbaJoinGraph *graph,
                                   DbaWordIndex *words, const char *text, const double *nearness,
                                   GError **error);

/* Takes the best of @ranking, which may be any bytes, with the tables that join the very best to
 * each other. @heats, of dba_hot_tables_load() or NULL, decides between tables that nearly tie.
 * Returns: (element-type DbaTable): at most @limit. @n_words is the most that one of them has. */
GPtrArray *dba_table_ranking_choose (GBytes *ranking, DbaCatalog *catalog,
                                     const DbaJoinGraph *graph, GHashTable *heats, guint limit,
                                     guint *n_words);
