#pragma once

#include "knowledge/dba-joins.h"

/* Which tables join which, by declared keys and by guesses. Tables go by their place in the
 * catalog. It is not changed once made. */
typedef struct
{
  guint n_tables;
  GArray **neighbours; /* for each table, of guint */
  DbaJoins *joins;
  GHashTable *places;
} DbaJoinGraph;

DbaJoinGraph *dba_join_graph_new (DbaCatalog *catalog);
void dba_join_graph_free (DbaJoinGraph *self);

#define DBA_MAX_PATH_TABLES 2

/* Finds the fewest tables that lead from @start to any of @goals (of guint), and of equally few,
 * those with the best @scores. Returns: how many it put in @path; 0 if none is needed or helps. */
guint dba_join_graph_find_path (const DbaJoinGraph *self, guint start, GArray *goals,
                                const double *scores, guint path[DBA_MAX_PATH_TABLES]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaJoinGraph, dba_join_graph_free)
