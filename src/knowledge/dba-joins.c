#include "knowledge/dba-joins.h"

#include "knowledge/dba-likely-joins.h"

struct _DbaJoins
{
  DbaCatalog *catalog;
  GPtrArray *all;
  GPtrArray *none;
  GHashTable *from, *to; /* DbaTable -> an array of joins */
};

static void
join_free (gpointer data)
{
  DbaJoin *join = data;

  g_ptr_array_unref (join->columns);
  g_ptr_array_unref (join->target_columns);
  g_free (join);
}

static void
file_under (GHashTable *lists, const DbaTable *table, DbaJoin *join)
{
  if (!g_hash_table_contains (lists, table))
    g_hash_table_insert (lists, (gpointer) table, g_ptr_array_new ());
  g_ptr_array_add (g_hash_table_lookup (lists, table), join);
}

/* Takes its arrays. */
static void
add (DbaJoins *self, DbaJoin join)
{
  DbaJoin *kept = g_memdup2 (&join, sizeof join);

  g_ptr_array_add (self->all, kept);
  file_under (self->from, join.table, kept);
  file_under (self->to, join.target, kept);
}

static const char *
get_only (GPtrArray *names)
{
  return names->len == 1 ? names->pdata[0] : NULL;
}

static void
add_keys (DbaJoins *self, const DbaTable *table)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      const DbaTable *target =
          dba_catalog_get_table (self->catalog, key->target_schema, key->target_table);

      /* SQLite takes a key to a table that does not exist, or that has no key to match. */
      if (target != NULL && key->columns->len == key->target_columns->len)
        add (self, (DbaJoin){ table, target, get_only (key->columns),
                              get_only (key->target_columns), g_ptr_array_ref (key->columns),
                              g_ptr_array_ref (key->target_columns), key });
    }
}

static GPtrArray *
new_list_of (const char *name)
{
  GPtrArray *names = g_ptr_array_new ();

  g_ptr_array_add (names, (gpointer) name);
  return names;
}

DbaJoins *
dba_joins_new (DbaCatalog *catalog)
{
  DbaJoins *self = g_atomic_rc_box_new0 (DbaJoins);
  g_autoptr (GArray) guesses = dba_likely_joins_find (catalog);

  self->catalog = dba_catalog_ref (catalog);
  self->all = g_ptr_array_new_with_free_func (join_free);
  self->none = g_ptr_array_new ();
  self->from = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->to = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < catalog->tables->len; i++)
    add_keys (self, catalog->tables->pdata[i]);
  for (guint i = 0; i < guesses->len; i++)
    {
      DbaJoin guess = g_array_index (guesses, DbaJoin, i);

      guess.columns = new_list_of (guess.column);
      guess.target_columns = new_list_of (guess.target_column);
      add (self, guess);
    }

  return self;
}

DbaJoins *
dba_joins_ref (DbaJoins *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaJoins *self = data;

  g_hash_table_unref (self->from);
  g_hash_table_unref (self->to);
  g_ptr_array_unref (self->all);
  g_ptr_array_unref (self->none);
  dba_catalog_unref (self->catalog);
}

void
dba_joins_unref (DbaJoins *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

GPtrArray *
dba_joins_get_all (DbaJoins *self)
{
  return self->all;
}

GPtrArray *
dba_joins_get_from (DbaJoins *self, const DbaTable *table)
{
  return g_hash_table_lookup (self->from, table) ?: self->none;
}

GPtrArray *
dba_joins_get_to (DbaJoins *self, const DbaTable *table)
{
  return g_hash_table_lookup (self->to, table) ?: self->none;
}

gboolean
dba_joins_use (DbaJoins *self, const DbaTable *table, const char *column)
{
  GPtrArray *joins = dba_joins_get_from (self, table);

  for (guint i = 0; i < joins->len; i++)
    if (g_ptr_array_find_with_equal_func (((DbaJoin *) joins->pdata[i])->columns, column,
                                          g_str_equal, NULL))
      return TRUE;

  return FALSE;
}
