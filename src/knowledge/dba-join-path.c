#include "knowledge/dba-join-path.h"

#include "sql/dba-quote.h"

#define MAX_JOINS 3

/* How a table was first reached. */
typedef struct
{
  DbaJoin join;
  guint distance;
} Arrival;

static void
follow (GHashTable *arrivals, DbaJoin join, guint distance)
{
  const Arrival *start = g_hash_table_lookup (arrivals, join.table);
  Arrival arrival = { join, distance };

  if (join.column != NULL && start != NULL && start->distance + 1 == distance
      && !g_hash_table_contains (arrivals, join.target))
    g_hash_table_insert (arrivals, (gpointer) join.target, g_memdup2 (&arrival, sizeof arrival));
}

GArray *
dba_join_path_find (DbaJoins *joins, GPtrArray *from, const DbaTable *to)
{
  g_autoptr (GHashTable) arrivals = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GPtrArray *all = dba_joins_get_all (joins);
  const Arrival *arrival = NULL;
  GArray *path = NULL;

  for (guint i = 0; i < from->len; i++)
    g_hash_table_insert (arrivals, from->pdata[i], g_new0 (Arrival, 1));

  for (guint distance = 1; distance <= MAX_JOINS; distance++)
    for (guint i = 0; i < all->len; i++)
      {
        const DbaJoin *join = all->pdata[i];

        follow (arrivals, (DbaJoin){ join->table, join->target, join->column, join->target_column },
                distance);
        follow (arrivals, (DbaJoin){ join->target, join->table, join->target_column, join->column },
                distance);
      }

  if ((arrival = g_hash_table_lookup (arrivals, to)) == NULL)
    return NULL;

  path = g_array_new (FALSE, FALSE, sizeof (DbaJoin));
  for (; arrival->distance > 0; arrival = g_hash_table_lookup (arrivals, arrival->join.table))
    g_array_prepend_val (path, arrival->join);

  return path;
}

void
dba_join_path_append_column (GString *out, DbaCatalog *catalog, const DbaTable *table,
                             const char *column)
{
  g_autofree char *table_name = dba_catalog_dup_table_name (catalog, table);
  g_autofree char *name = dba_sql_quote_name (catalog->dialect, column);

  g_string_append_printf (out, "%s.%s", table_name, name);
}
