/* Cuts a group that is too large for one drawing into parts of tables that belong together. */

#include "ui/diagram/dba-layout.h"

#define MAX_PART 24

typedef struct
{
  GArray *edges;
  const guint *degrees;
} Graph;

/* A line between two quiet tables says more than one to a table that everything refers to. */
static guint64
get_looseness (const Graph *graph, gconstpointer join)
{
  const DbaEdge *edge = DBA_EDGE (graph->edges, *(const guint *) join);

  return (guint64) graph->degrees[edge->from] * graph->degrees[edge->to];
}

static int
compare_joins (gconstpointer a, gconstpointer b, gpointer graph)
{
  guint64 first = get_looseness (graph, a), second = get_looseness (graph, b);

  return (first > second) - (first < second);
}

static guint
find_leader (const guint *leaders, guint box)
{
  while (leaders[box] != box)
    box = leaders[box];

  return box;
}

guint *
dba_layout_find_parts (guint n_boxes, GArray *edges, GArray *joins)
{
  g_autoptr (GArray) order = g_array_copy (joins);
  g_autofree guint *degrees = g_new0 (guint, n_boxes), *followers = g_new0 (guint, n_boxes);
  guint *leaders = g_new (guint, n_boxes);

  for (guint i = 0; i < n_boxes; i++)
    leaders[i] = i;
  for (guint i = 0; i < joins->len; i++)
    {
      degrees[DBA_EDGE (edges, DBA_INDEX (joins, i))->from]++;
      degrees[DBA_EDGE (edges, DBA_INDEX (joins, i))->to]++;
    }

  g_array_sort_with_data (order, compare_joins, &(Graph){ edges, degrees });
  for (guint i = 0; i < order->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (edges, DBA_INDEX (order, i));
      guint a = find_leader (leaders, edge->from), b = find_leader (leaders, edge->to);

      if (a != b && !edge->is_distant && followers[a] + followers[b] + 2 <= MAX_PART)
        {
          followers[MIN (a, b)] += followers[MAX (a, b)] + 1;
          leaders[MAX (a, b)] = MIN (a, b);
        }
    }

  for (guint i = 0; i < n_boxes; i++)
    leaders[i] = find_leader (leaders, i);

  return leaders;
}
