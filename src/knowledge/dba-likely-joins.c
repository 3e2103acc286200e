#include "knowledge/dba-likely-joins.h"

#include "knowledge/dba-name-words.h"

#include <string.h>

/* What a column of a certain name would refer to. */
typedef struct
{
  const DbaTable *table; /* NULL if the name fits several equally well */
  const DbaTableColumn *column;
  gboolean named_for_table;
} Target;

static char *
dup_lookup_key (const DbaTable *table, const char *prefix, const char *name)
{
  g_autofree char *key = dba_name_words_dup_key (name);

  return g_strconcat (table->schema, ".", prefix, key, NULL);
}

/* The sole primary key; without any, a column called "id" or such as "customer_id". */
static const DbaTableColumn *
find_identifier (const DbaTable *table, const char *table_key)
{
  const DbaTableColumn *by_name = NULL;
  const DbaTableColumn *primary = NULL;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autofree char *key = dba_name_words_dup_key (column->name);
      const char *rest = g_str_has_prefix (key, table_key) ? key + strlen (table_key) : key;

      if (column->primary_key && primary != NULL)
        return NULL;
      if (column->primary_key)
        primary = column;
      else if (by_name == NULL && g_str_equal (rest, "id"))
        by_name = column;
    }

  return primary ?: by_name;
}

/* Takes @key. */
static void
offer (GHashTable *targets, char *key, Target target)
{
  const Target *rival = g_hash_table_lookup (targets, key);

  if (rival != NULL && rival->named_for_table > target.named_for_table)
    target = *rival;
  else if (rival != NULL && rival->named_for_table == target.named_for_table
           && rival->table != target.table)
    target.table = NULL;

  g_hash_table_insert (targets, key, g_memdup2 (&target, sizeof target));
}

/* For customers(id) that is "customer_id"; for author(aid), "author_id", "author_aid" and "aid". */
static void
offer_names (GHashTable *targets, const DbaTable *table)
{
  static const char *const common[] = { "id", "key", "code", "name", "no", "number", "uuid", NULL };
  g_autofree char *table_key = dba_name_words_dup_key (table->name);
  const DbaTableColumn *column = find_identifier (table, table_key);
  g_autofree char *column_key = column != NULL ? dba_name_words_dup_key (column->name) : NULL;

  if (column == NULL)
    return;

  offer (targets, dup_lookup_key (table, table_key, "id"), (Target){ table, column, TRUE });
  offer (targets, dup_lookup_key (table, table_key, column->name), (Target){ table, column, TRUE });
  if (!g_strv_contains (common, column_key))
    offer (targets, dup_lookup_key (table, "", column->name), (Target){ table, column, FALSE });
}

static void
add_joins (GArray *joins, GHashTable *targets, const DbaTable *table)
{
  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autofree char *key = dup_lookup_key (table, "", column->name);
      const Target *target = g_hash_table_lookup (targets, key);

      if (target != NULL && target->table != NULL && target->table != table
          && !dba_table_is_foreign_key (table, column->name))
        g_array_append_vals (
            joins, &(DbaJoin){ table, target->table, column->name, target->column->name }, 1);
    }
}

GArray *
dba_likely_joins_find (DbaCatalog *catalog)
{
  g_autoptr (GHashTable) targets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GArray *joins = g_array_new (FALSE, FALSE, sizeof (DbaJoin));

  for (guint i = 0; i < catalog->tables->len; i++)
    if (((DbaTable *) catalog->tables->pdata[i])->kind == DBA_TABLE_TABLE)
      offer_names (targets, catalog->tables->pdata[i]);
  for (guint i = 0; i < catalog->tables->len; i++)
    add_joins (joins, targets, catalog->tables->pdata[i]);

  return joins;
}
