#include "knowledge/dba-table-links.h"

#include "knowledge/dba-likely-joins.h"

struct _DbaTableLinks
{
  DbaCatalog *catalog;
  GPtrArray *all;
  GPtrArray *none;
  GHashTable *from, *to; /* DbaTable -> an array of links */
};

static void
link_free (gpointer data)
{
  DbaTableLink *link = data;

  g_ptr_array_unref (link->columns);
  g_ptr_array_unref (link->target_columns);
  g_free (link);
}

static void
file_under (GHashTable *lists, const DbaTable *table, DbaTableLink *link)
{
  if (!g_hash_table_contains (lists, table))
    g_hash_table_insert (lists, (gpointer) table, g_ptr_array_new ());
  g_ptr_array_add (g_hash_table_lookup (lists, table), link);
}

/* Takes its arrays. */
static void
add (DbaTableLinks *self, DbaTableLink link)
{
  DbaTableLink *kept = g_memdup2 (&link, sizeof link);

  g_ptr_array_add (self->all, kept);
  file_under (self->from, link.table, kept);
  file_under (self->to, link.target, kept);
}

static void
add_keys (DbaTableLinks *self, const DbaTable *table)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];
      const DbaTable *target =
          dba_catalog_get_table (self->catalog, key->target_schema, key->target_table);

      /* SQLite takes a key to a table that does not exist, or that has no key to match. */
      if (target != NULL && key->columns->len == key->target_columns->len)
        add (self, (DbaTableLink){ table, target, g_ptr_array_ref (key->columns),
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

DbaTableLinks *
dba_table_links_new (DbaCatalog *catalog)
{
  DbaTableLinks *self = g_new0 (DbaTableLinks, 1);
  g_autoptr (GArray) joins = dba_likely_joins_find (catalog);

  self->catalog = dba_catalog_ref (catalog);
  self->all = g_ptr_array_new_with_free_func (link_free);
  self->none = g_ptr_array_new ();
  self->from = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->to = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < catalog->tables->len; i++)
    add_keys (self, catalog->tables->pdata[i]);
  for (guint i = 0; i < joins->len; i++)
    {
      const DbaLikelyJoin *join = &g_array_index (joins, DbaLikelyJoin, i);

      add (self, (DbaTableLink){ join->table, join->target, new_list_of (join->column),
                                 new_list_of (join->target_column) });
    }

  return self;
}

void
dba_table_links_free (DbaTableLinks *self)
{
  g_hash_table_unref (self->from);
  g_hash_table_unref (self->to);
  g_ptr_array_unref (self->all);
  g_ptr_array_unref (self->none);
  dba_catalog_unref (self->catalog);
  g_free (self);
}

GPtrArray *
dba_table_links_get_from (DbaTableLinks *self, const DbaTable *table)
{
  return g_hash_table_lookup (self->from, table) ?: self->none;
}

GPtrArray *
dba_table_links_get_to (DbaTableLinks *self, const DbaTable *table)
{
  return g_hash_table_lookup (self->to, table) ?: self->none;
}

gboolean
dba_table_links_use (DbaTableLinks *self, const DbaTable *table, const char *column)
{
  GPtrArray *links = dba_table_links_get_from (self, table);

  for (guint i = 0; i < links->len; i++)
    if (g_ptr_array_find_with_equal_func (((DbaTableLink *) links->pdata[i])->columns, column,
                                          g_str_equal, NULL))
      return TRUE;

  return FALSE;
}
