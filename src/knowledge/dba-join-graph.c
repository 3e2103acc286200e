#include "knowledge/dba-join-graph.h"

#include "knowledge/dba-name-words.h"

#include <string.h>

/* A column that more tables have, such as tenant_id, says nothing about which belong together. */
#define MAX_SHARERS 8

static void
join (DbaJoinGraph *self, const DbaTable *table, const DbaTable *target)
{
  guint from = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, table));
  guint to = GPOINTER_TO_UINT (g_hash_table_lookup (self->places, target));

  if (target == NULL || target == table)
    return;

  g_array_append_val (self->neighbours[from], to);
  g_array_append_val (self->neighbours[to], from);
}

/* Even a key whose columns do not match tells that two tables belong together. */
static void
join_declared (DbaJoinGraph *self, DbaCatalog *catalog, const DbaTable *table)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      join (self, table, dba_catalog_get_table (catalog, key->target_schema, key->target_table));
    }
}

/* NULL unless the column is named like a key, and for something. */
static char *
dup_shared_name (const DbaTable *table, const char *column)
{
  static const char *const endings[] = { "id", "code", "key" };
  g_autofree char *key = dba_name_words_dup_key (column);

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (key, endings[i]) && strlen (key) > strlen (endings[i]))
      return g_strconcat (table->schema, ".", key, NULL);

  return NULL;
}

static void
list_sharer (GHashTable *sharers, const DbaTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      g_autofree char *name =
          dup_shared_name (table, ((DbaTableColumn *) table->columns->pdata[i])->name);

      if (name == NULL)
        continue;
      if (!g_hash_table_contains (sharers, name))
        g_hash_table_insert (sharers, g_strdup (name), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (sharers, name), (gpointer) table);
    }
}

/* The guesses, and more: a warehouse declares no primary keys either, so nothing tells which of the
 * tables that have a column such as "sku_code" is its home. They still join on it. */
static void
join_by_names (DbaJoinGraph *self, DbaCatalog *catalog)
{
  g_autoptr (GHashTable) sharers =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  GPtrArray *all = dba_joins_get_all (self->joins);
  GPtrArray *tables = NULL;
  GHashTableIter iter;

  for (guint i = 0; i < catalog->tables->len; i++)
    if (((DbaTable *) catalog->tables->pdata[i])->foreign_keys->len == 0)
      list_sharer (sharers, catalog->tables->pdata[i]);

  for (guint i = 0; i < all->len; i++)
    {
      const DbaJoin *guess = all->pdata[i];
      g_autofree char *name = NULL;

      if (guess->key != NULL)
        continue;

      join (self, guess->table, guess->target);
      name = dup_shared_name (guess->table, guess->column);
      g_hash_table_remove (sharers, name ?: "");
    }

  g_hash_table_iter_init (&iter, sharers);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &tables))
    for (guint i = 0; tables->len <= MAX_SHARERS && i < tables->len; i++)
      for (guint k = 0; k < i; k++)
        join (self, tables->pdata[i], tables->pdata[k]);
}

DbaJoinGraph *
dba_join_graph_new (DbaCatalog *catalog)
{
  DbaJoinGraph *self = g_new0 (DbaJoinGraph, 1);

  self->n_tables = catalog->tables->len;
  self->neighbours = g_new (GArray *, self->n_tables);
  self->joins = dba_joins_new (catalog);
  self->places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->n_tables; i++)
    {
      self->neighbours[i] = g_array_new (FALSE, FALSE, sizeof (guint));
      g_hash_table_insert (self->places, catalog->tables->pdata[i], GUINT_TO_POINTER (i));
    }

  for (guint i = 0; i < self->n_tables; i++)
    join_declared (self, catalog, catalog->tables->pdata[i]);
  join_by_names (self, catalog);

  return self;
}

void
dba_join_graph_free (DbaJoinGraph *self)
{
  for (guint i = 0; i < self->n_tables; i++)
    g_array_unref (self->neighbours[i]);
  g_free (self->neighbours);
  dba_joins_unref (self->joins);
  g_hash_table_unref (self->places);
  g_free (self);
}

/* The best of a table's neighbours that are marked, or -1. */
static int
find_best_neighbour (const DbaJoinGraph *self, guint place, const guint8 *marks,
                     const double *scores)
{
  int best = -1;

  for (guint i = 0; i < self->neighbours[place]->len; i++)
    {
      int next = g_array_index (self->neighbours[place], int, i);

      if (marks[next] && (best < 0 || scores[next] > scores[best]))
        best = next;
    }

  return best;
}

guint
dba_join_graph_find_path (const DbaJoinGraph *self, guint start, GArray *goals,
                          const double *scores, guint path[DBA_MAX_PATH_TABLES])
{
  g_autofree guint8 *near_goal = g_new0 (guint8, self->n_tables);
  GArray *firsts = self->neighbours[start];
  guint length = 0;
  int last = -1;

  for (guint i = 0; i < goals->len; i++)
    {
      GArray *neighbours = self->neighbours[g_array_index (goals, guint, i)];

      for (guint k = 0; k < neighbours->len; k++)
        near_goal[g_array_index (neighbours, guint, k)] = TRUE;
    }

  if (near_goal[start])
    return 0;
  if ((last = find_best_neighbour (self, start, near_goal, scores)) >= 0)
    {
      path[0] = last;
      return 1;
    }

  for (guint i = 0; i < firsts->len; i++)
    {
      guint first = g_array_index (firsts, guint, i);

      last = find_best_neighbour (self, first, near_goal, scores);
      if (last < 0
          || (length > 0 && scores[first] + scores[last] <= scores[path[0]] + scores[path[1]]))
        continue;

      path[0] = first;
      path[1] = last;
      length = 2;
    }

  return length;
}
