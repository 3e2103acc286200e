/* Each word of a question gives a table its own BM25 score, or a share of the best score among the
 * tables that it joins, plus a share of the best in its schema. So a table that only links two
 * matches ranks near them, and a schema that covers the whole question beats scattered namesakes.
 * An embedding model's opinion is added to that. */

#include "knowledge/dba-table-ranking.h"

#include "knowledge/dba-search-words.h"

#include <math.h>

#define NEIGHBOUR_SHARE 0.5
#define SCHEMA_SHARE 0.5

/* For each standard deviation; a rare word in a table's name scores about 8. */
#define NEARNESS_WEIGHT 2

/* The most that heat adds. */
#define HEAT_SHARE 0.03

#define MAX_RANKS 1000

typedef struct
{
  DbaCatalog *catalog;
  const DbaJoinGraph *graph;
  guint n_tables;
  guint *schemas; /* for each table, the place of its schema's first table */
  DbaRank *ranks;
  guint8 *related; /* it matches, or joins a table that does */
} Tally;

static void
add_word (Tally *self, const double *own)
{
  g_autofree double *near = g_new0 (double, self->n_tables);
  g_autofree double *best = g_new0 (double, self->n_tables);

  for (guint i = 0; i < self->n_tables; i++)
    if (own[i] > 0)
      {
        GArray *neighbours = self->graph->neighbours[i];

        for (guint k = 0; k < neighbours->len; k++)
          near[g_array_index (neighbours, guint, k)] =
              MAX (near[g_array_index (neighbours, guint, k)], own[i]);
        best[self->schemas[i]] = MAX (best[self->schemas[i]], own[i]);
        self->ranks[i].n_words++;
      }

  for (guint i = 0; i < self->n_tables; i++)
    {
      /* Two tables that both match gain nothing from each other, or every hub would come first. */
      self->ranks[i].score +=
          (float) (MAX (own[i], NEIGHBOUR_SHARE * near[i]) + SCHEMA_SHARE * best[self->schemas[i]]);
      self->related[i] |= own[i] > 0 || near[i] > 0;
    }
}

static gboolean
add_words (Tally *self, DbaWordIndex *index, const char *text, GError **error)
{
  g_autoptr (GPtrArray) words = dba_search_words_split (text);
  DbaTable **tables = (DbaTable **) self->catalog->tables->pdata;

  for (guint i = 1; i < self->n_tables; i++)
    self->schemas[i] =
        g_str_equal (tables[i]->schema, tables[i - 1]->schema) ? self->schemas[i - 1] : i;

  for (guint i = 0; i < words->len; i++)
    {
      g_autofree double *own = g_new0 (double, self->n_tables);

      if (!dba_word_index_match (index, words->pdata[i], own, self->n_tables, error))
        return FALSE;
      add_word (self, own);
    }

  return TRUE;
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  float difference = ((const DbaRank *) b)->score - ((const DbaRank *) a)->score;

  return (difference > 0) - (difference < 0);
}

GBytes *
dba_table_ranking_compute (DbaCatalog *catalog, const DbaJoinGraph *graph, DbaWordIndex *words,
                           const char *text, const double *nearness, GError **error)
{
  guint n_tables = catalog->tables->len;
  g_autofree guint *schemas = g_new0 (guint, n_tables);
  g_autofree DbaRank *ranks = g_new0 (DbaRank, n_tables);
  g_autofree guint8 *related = g_new0 (guint8, n_tables);
  Tally tally = { catalog, graph, n_tables, schemas, ranks, related };
  g_autoptr (GArray) ranking = g_array_new (FALSE, FALSE, sizeof (DbaRank));

  if (!add_words (&tally, words, text, error))
    return NULL;

  for (guint i = 0; i < n_tables; i++)
    {
      double near = nearness != NULL ? MAX (nearness[i], 0) : 0;

      ranks[i].place = i;
      ranks[i].score += (float) (NEARNESS_WEIGHT * near);
      if (related[i] || near >= 1)
        g_array_append_val (ranking, ranks[i]);
    }
  g_array_sort (ranking, compare_ranks);

  return g_bytes_new (ranking->data, MIN (ranking->len, MAX_RANKS) * sizeof (DbaRank));
}

static GArray *
read_ranking (GBytes *ranking, DbaCatalog *catalog, GHashTable *heats)
{
  GArray *ranks = g_array_new (FALSE, FALSE, sizeof (DbaRank));
  gsize length = 0;
  const guint8 *bytes = g_bytes_get_data (ranking, &length);

  for (gsize i = 0; i < MIN (length / sizeof (DbaRank), MAX_RANKS); i++)
    {
      const double *heat = NULL;
      DbaRank rank;

      memcpy (&rank, bytes + i * sizeof rank, sizeof rank);
      if (rank.place >= catalog->tables->len || !isfinite (rank.score))
        continue;

      if (heats != NULL && (heat = g_hash_table_lookup (heats, catalog->tables->pdata[rank.place])))
        rank.score *= (float) (1 + HEAT_SHARE * *heat / (*heat + 1));
      g_array_append_val (ranks, rank);
    }
  g_array_sort (ranks, compare_ranks);

  return ranks;
}

GPtrArray *
dba_table_ranking_choose (GBytes *ranking, DbaCatalog *catalog, const DbaJoinGraph *graph,
                          GHashTable *heats, guint limit, guint *n_words)
{
  g_autoptr (GArray) ranks = read_ranking (ranking, catalog, heats);
  g_autoptr (GArray) chosen = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree double *scores = g_new0 (double, catalog->tables->len);
  GPtrArray *tables = g_ptr_array_new ();

  for (guint i = 0; i < ranks->len; i++)
    scores[g_array_index (ranks, DbaRank, i).place] = g_array_index (ranks, DbaRank, i).score;

  *n_words = 0;
  for (guint i = 0; i < ranks->len && chosen->len < limit; i++)
    {
      const DbaRank *rank = &g_array_index (ranks, DbaRank, i);
      guint path[1 + DBA_MAX_PATH_TABLES] = { rank->place };
      guint length = 1;

      if (g_ptr_array_find (tables, catalog->tables->pdata[rank->place], NULL))
        continue;

      /* Further down, a table is less likely to be meant than the next one is. */
      if (chosen->len <= limit / 2)
        length += dba_join_graph_find_path (graph, rank->place, chosen, scores, path + 1);
      if (chosen->len + length > limit)
        length = 1;
      for (guint k = 0; k < length; k++)
        {
          g_array_append_val (chosen, path[k]);
          g_ptr_array_add (tables, catalog->tables->pdata[path[k]]);
        }
      *n_words = MAX (*n_words, rank->n_words);
    }

  return tables;
}
