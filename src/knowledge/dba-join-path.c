#include "knowledge/dba-join-path.h"

#include "sql/dba-quote.h"

#define MAX_JOINS 3

GArray *
dba_join_path_list_joins (DbaCatalog *catalog)
{
  g_autoptr (GArray) guessed = dba_likely_joins_find (catalog);
  GArray *joins = g_array_new (FALSE, FALSE, sizeof (DbaLikelyJoin));

  for (guint t = 0; t < catalog->tables->len; t++)
    {
      const DbaTable *table = catalog->tables->pdata[t];

      for (guint i = 0; i < table->foreign_keys->len; i++)
        {
          const DbaForeignKey *key = table->foreign_keys->pdata[i];
          DbaLikelyJoin join = { table, dba_catalog_get_table (catalog, key->target_schema,
                                                               key->target_table) };

          if (join.target == NULL || key->target_columns->len != 1)
            continue;

          join.column = key->columns->pdata[0];
          join.target_column = key->target_columns->pdata[0];
          g_array_append_val (joins, join);
        }
    }

  return g_array_append_vals (joins, guessed->data, guessed->len);
}

/* How a table was first reached. */
typedef struct
{
  DbaLikelyJoin join;
  guint distance;
} Arrival;

static void
follow (GHashTable *arrivals, DbaLikelyJoin join, guint distance)
{
  const Arrival *start = g_hash_table_lookup (arrivals, join.table);
  Arrival arrival = { join, distance };

  if (start != NULL && start->distance + 1 == distance
      && !g_hash_table_contains (arrivals, join.target))
    g_hash_table_insert (arrivals, (gpointer) join.target, g_memdup2 (&arrival, sizeof arrival));
}

GArray *
dba_join_path_find (GArray *joins, GPtrArray *from, const DbaTable *to)
{
  g_autoptr (GHashTable) arrivals = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  const Arrival *arrival = NULL;
  GArray *path = NULL;

  for (guint i = 0; i < from->len; i++)
    g_hash_table_insert (arrivals, from->pdata[i], g_new0 (Arrival, 1));

  for (guint distance = 1; distance <= MAX_JOINS; distance++)
    for (guint i = 0; i < joins->len; i++)
      {
        DbaLikelyJoin join = g_array_index (joins, DbaLikelyJoin, i);

        follow (arrivals, join, distance);
        follow (arrivals,
                (DbaLikelyJoin){ join.target, join.table, join.target_column, join.column },
                distance);
      }

  if ((arrival = g_hash_table_lookup (arrivals, to)) == NULL)
    return NULL;

  path = g_array_new (FALSE, FALSE, sizeof (DbaLikelyJoin));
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
