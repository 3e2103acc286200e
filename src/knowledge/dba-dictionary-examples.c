/* What a developer wants beside the dictionary: a short context, and queries to start from. */

#include "knowledge/dba-dictionary.h"

#include "db/dba-catalog-queries.h"
#include "knowledge/dba-name-words.h"
#include "knowledge/dba-schema-text.h"
#include "sql/dba-quote.h"
#include "sql/dba-selection.h"

#include <glib/gi18n.h>

#define MAX_LISTED_COLUMNS 8
#define N_ROWS 10

static void
append_name (GString *out, DbaCatalog *catalog, const char *before, const char *name)
{
  g_autofree char *quoted = dba_sql_quote_name (catalog->dialect, name);

  g_string_append (g_string_append (out, before), quoted);
}

static const DbaTable *
get_target (DbaCatalog *catalog, const DbaForeignKey *key)
{
  return dba_catalog_get_table (catalog, key->target_schema, key->target_table);
}

char *
dba_dictionary_dup_context (DbaCatalog *catalog, GPtrArray *tables)
{
  g_autoptr (GHashTable) chosen = g_hash_table_new (NULL, NULL);
  GString *out = g_string_new (NULL);

  tables = tables ?: catalog->tables;
  for (guint t = 0; t < tables->len; t++)
    {
      DbaTable *table = tables->pdata[t];

      g_hash_table_add (chosen, table);
      dba_schema_text_append_name (out, catalog, table);
      g_string_append (out, " (");
      for (guint i = 0; i < table->columns->len; i++)
        {
          const DbaTableColumn *column = table->columns->pdata[i];

          append_name (out, catalog, i > 0 ? ", " : "", column->name);
          g_string_append_printf (out, "%s%s", *column->type != '\0' ? " " : "", column->type);
        }
      g_string_append (out, ")\n");
    }

  for (guint t = 0; t < catalog->tables->len; t++)
    {
      const DbaTable *table = catalog->tables->pdata[t];

      for (guint i = 0; i < table->foreign_keys->len; i++)
        if (g_hash_table_contains (chosen, table)
            || g_hash_table_contains (chosen, get_target (catalog, table->foreign_keys->pdata[i])))
          {
            dba_schema_text_append_key (out, catalog, table, table->foreign_keys->pdata[i]);
            g_string_append_c (out, '\n');
          }
    }

  return g_strchomp (g_string_free (out, FALSE));
}

/* Frees @sql, which is a comment's line and then what follows SELECT. */
static char *
finish_select (GString *sql, DbaCatalog *catalog)
{
  g_autofree char *comment = g_string_free (sql, FALSE);
  char *rest = strchr (comment, '\n');
  g_autofree char *query = dba_sql_select_first (catalog->dialect, N_ROWS, "%s", rest + 1);

  rest[1] = '\0';
  return g_strconcat (comment, query, NULL);
}

static void
append_select (GString *sql, DbaCatalog *catalog, const DbaTable *table)
{
  guint n_listed = table->columns->len <= MAX_LISTED_COLUMNS ? table->columns->len : 0;

  g_string_append (sql, n_listed > 0 ? "" : "*");
  for (guint i = 0; i < n_listed; i++)
    append_name (sql, catalog, i > 0 ? ", " : "",
                 ((DbaTableColumn *) table->columns->pdata[i])->name);
  dba_schema_text_append_name (g_string_append (sql, "\nFROM "), catalog, table);
}

static const char *
find_column (const DbaTable *table, gboolean (*fits) (const DbaTableColumn *column))
{
  for (guint i = 0; i < table->columns->len; i++)
    if (fits (table->columns->pdata[i]))
      return ((DbaTableColumn *) table->columns->pdata[i])->name;

  return NULL;
}

static gboolean
is_time (const DbaTableColumn *column)
{
  return column->kind == DBA_KIND_TIME;
}

/* By its type too, as PostgreSQL cannot group by XML or a point. */
static gboolean
is_category (const DbaTableColumn *column)
{
  g_autoptr (GString) words = g_string_new (" ");

  dba_name_words_append (words, column->name);

  return column->kind == DBA_KIND_BOOLEAN
         || (column->kind == DBA_KIND_TEXT && !column->primary_key
             && !g_regex_match_simple ("^(xml|json|point|line|lseg|box|path|polygon|circle)\\b",
                                       column->type, G_REGEX_CASELESS, 0)
             && g_regex_match_simple (
                 " (status|state|type|kind|category|segment|channel|country|region|city|role) $",
                 words->str, 0, 0));
}

static char *
dup_first_rows (DbaCatalog *catalog, const DbaTable *table)
{
  const char *time = find_column (table, is_time);
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "-- %s\n", time != NULL ? _ ("The latest rows") : _ ("A few rows"));
  append_select (sql, catalog, table);
  if (time != NULL)
    append_name (sql, catalog, "\nORDER BY ", time);

  return finish_select (g_string_append (sql, time ? " DESC" : ""), catalog);
}

static char *
dup_count (DbaCatalog *catalog, const DbaTable *table)
{
  const char *category = find_column (table, is_category);
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "-- %s\nSELECT ",
                   category != NULL ? _ ("How many rows have each value") : _ ("How many rows"));
  if (category != NULL)
    append_name (sql, catalog, "", category);
  g_string_append_printf (sql, "%scount(*) AS row_count\nFROM ", category != NULL ? ", " : "");
  dba_schema_text_append_name (sql, catalog, table);
  if (category != NULL)
    {
      append_name (sql, catalog, "\nGROUP BY ", category);
      g_string_append (sql, "\nORDER BY row_count DESC");
    }

  return g_string_free (sql, FALSE);
}

static gboolean
can_join (DbaCatalog *catalog, const DbaForeignKey *key)
{
  const DbaTable *target = get_target (catalog, key);

  for (guint i = 0; target != NULL && i < key->target_columns->len; i++)
    if (dba_table_get_column (target, key->target_columns->pdata[i]) == NULL)
      return FALSE;

  return target != NULL && key->columns->len == key->target_columns->len;
}

static char *
dup_join (DbaCatalog *catalog, const DbaTable *table, const DbaForeignKey *key)
{
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "-- %s\n*\nFROM ", _ ("Rows with those that they refer to"));
  dba_schema_text_append_name (sql, catalog, table);
  g_string_append (sql, " a\nJOIN ");
  dba_schema_text_append_name (sql, catalog, get_target (catalog, key));
  for (guint i = 0; i < key->columns->len; i++)
    {
      append_name (sql, catalog, i == 0 ? " b ON b." : " AND b.", key->target_columns->pdata[i]);
      append_name (sql, catalog, " = a.", key->columns->pdata[i]);
    }

  return finish_select (sql, catalog);
}

/* By a key of @table's, or with @only_to by one that leads there. */
static char *
dup_first_join (DbaCatalog *catalog, const DbaTable *table, const DbaTable *only_to)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    {
      const DbaForeignKey *key = table->foreign_keys->pdata[i];

      if ((only_to == NULL || get_target (catalog, key) == only_to) && can_join (catalog, key))
        return dup_join (catalog, table, key);
    }

  return NULL;
}

GStrv
dba_dictionary_dup_examples (DbaCatalog *catalog, const DbaTable *table)
{
  GStrv examples = g_new0 (char *, 4);

  if (!dba_dialect_is_sql (catalog->dialect))
    {
      examples[0] = dba_catalog_dup_rows_query (catalog, table, NULL, N_ROWS);
      return examples;
    }

  examples[0] = dup_first_rows (catalog, table);
  examples[1] = dup_count (catalog, table);
  examples[2] = dup_first_join (catalog, table, NULL);
  for (guint i = 0; examples[2] == NULL && i < catalog->tables->len; i++)
    examples[2] = dup_first_join (catalog, catalog->tables->pdata[i], table);

  return examples;
}
