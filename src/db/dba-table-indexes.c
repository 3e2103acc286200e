#include "db/dba-table-indexes.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <string.h>

/* With a number and a suffix, this fits every engine. */
#define MAX_STEM_BYTES 54

#define ENTRY_BYTES 12
#define FIXED_BYTES 8
#define TEXT_BYTES 24

static DbaIndexSpec *
read_index (const DbaIndexGrammar *grammar, const DbaTable *table, const DbaIndex *index)
{
  g_autoptr (GString) definition = g_string_new (index->definition);
  DbaIndexSpec *spec = NULL;

  /* So PostgreSQL prints the index of a partitioned table. */
  g_string_replace (definition, " ON ONLY ", " ON ", 1);
  spec = index->definition != NULL ? dba_index_spec_parse (grammar, definition->str, NULL)
                                   : dba_index_spec_new (grammar, NULL, NULL);
  if (spec == NULL)
    return NULL;

  for (guint i = 0; index->definition == NULL && i < index->columns->len; i++)
    dba_index_spec_add_key (spec)->column = g_strdup (index->columns->pdata[i]);

  g_free (spec->name);
  g_free (spec->schema);
  g_free (spec->table);
  spec->name = g_strdup (index->name);
  spec->schema = g_strdup (table->schema);
  spec->table = g_strdup (table->name);
  spec->unique = index->unique;
  return spec;
}

/* SQLite lists no index for an INTEGER PRIMARY KEY, by which the table itself is ordered. */
static void
add_row_id (GPtrArray *specs, const DbaIndexGrammar *grammar, const DbaTable *table)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  DbaIndex key = { "PRIMARY KEY", columns, TRUE };

  for (guint i = 0; i < table->indexes->len; i++)
    if (((DbaIndex *) table->indexes->pdata[i])->primary)
      return;
  for (guint i = 0; i < table->columns->len; i++)
    if (((DbaTableColumn *) table->columns->pdata[i])->primary_key)
      g_ptr_array_add (columns, (gpointer) ((DbaTableColumn *) table->columns->pdata[i])->name);

  if (columns->len > 0)
    g_ptr_array_add (specs, read_index (grammar, table, &key));
}

GPtrArray *
dba_table_indexes_load (DbaIndexLab *lab, const DbaTable *table)
{
  const DbaIndexer *indexer = lab->engine->indexer;
  GPtrArray *specs = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_index_spec_free);
  g_auto (GStrv) unusable = NULL;

  if (indexer->unusable_sql != NULL && table->indexes->len > 0)
    unusable = dba_indexer_ask (lab->session, indexer->unusable_sql, table->schema, table->name,
                                lab->cancellable, NULL);

  for (guint i = 0; i < table->indexes->len; i++)
    {
      const DbaIndex *index = table->indexes->pdata[i];
      DbaIndexSpec *spec = NULL;

      if ((unusable == NULL || !g_strv_contains ((const char *const *) unusable, index->name))
          && (spec = read_index (&indexer->grammar, table, index)) != NULL)
        g_ptr_array_add (specs, spec);
    }

  add_row_id (specs, &indexer->grammar, table);
  return specs;
}

static const char *
find_nearest_column (const DbaTable *table, const char *name)
{
  const char *nearest = NULL;
  guint fewest = MAX (3, strlen (name) / 2);

  for (guint i = 0; i < table->columns->len; i++)
    {
      const char *other = ((DbaTableColumn *) table->columns->pdata[i])->name;
      guint edits = dba_spelling_count_edits (other, name);

      nearest = edits < fewest ? other : nearest;
      fewest = MIN (edits, fewest);
    }

  return nearest;
}

static gboolean
resolve_column (const DbaTable *table, char **name, GError **error)
{
  const DbaTableColumn *column = dba_table_get_column (table, *name);

  if (column == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("“%s” has no column “%s”"), table->name,
                   *name);
      if (find_nearest_column (table, *name) != NULL)
        dba_error_set_hint (error, _ ("Did you mean “%s”?"), find_nearest_column (table, *name));
      return FALSE;
    }

  g_free (*name);
  *name = g_strdup (column->name);
  return TRUE;
}

static gboolean
check_prefix (const DbaTable *table, const DbaIndexKey *key, GError **error)
{
  const char *type = dba_table_get_column (table, key->column)->type;

  if (key->prefix == 0
      || g_regex_match_simple ("^\\w*(char|text|binary|blob|geom|point|line|polygon)", type, 0, 0))
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("“%s” is %s, and only text and bytes take a prefix length"), key->column, type);
  return FALSE;
}

const DbaTable *
dba_table_indexes_resolve (DbaIndexSpec *spec, DbaCatalog *catalog, GError **error)
{
  g_autofree char *written = dba_sql_quote_table (catalog->dialect, spec->schema, spec->table);
  const DbaTable *table = dba_catalog_find_table (catalog, written, error);

  if (table == NULL)
    return NULL;
  if (table->kind == DBA_TABLE_VIEW || table->kind == DBA_TABLE_FOREIGN)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
                   _ ("“%s” stores no rows of its own, so it cannot have an index"), table->name);
      return NULL;
    }

  for (guint i = 0; i < spec->keys->len; i++)
    {
      DbaIndexKey *key = spec->keys->pdata[i];

      if (key->column != NULL
          && !(resolve_column (table, &key->column, error) && check_prefix (table, key, error)))
        return NULL;
    }
  for (guint i = 0; i < spec->included->len; i++)
    if (!resolve_column (table, (char **) &spec->included->pdata[i], error))
      return NULL;

  g_free (spec->schema);
  g_free (spec->table);
  spec->schema = g_strdup (table->schema);
  spec->table = g_strdup (table->name);
  return table;
}

/* MySQL keeps names apart only within a table, but one rule is good for all. */
gboolean
dba_table_indexes_is_name_free (DbaCatalog *catalog, const DbaTable *table, const char *name)
{
  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *other = catalog->tables->pdata[i];

      if (!g_str_equal (other->schema, table->schema))
        continue;
      if (g_ascii_strcasecmp (other->name, name) == 0)
        return FALSE;
      for (guint j = 0; j < other->indexes->len; j++)
        if (g_ascii_strcasecmp (((DbaIndex *) other->indexes->pdata[j])->name, name) == 0)
          return FALSE;
    }

  return TRUE;
}

static void
append_words (GString *stem, const char *text)
{
  g_autofree char *plain = g_str_to_ascii (text, "C");

  for (const char *c = plain; *c != '\0'; c++)
    if (g_ascii_isalnum (*c))
      g_string_append_c (stem, g_ascii_tolower (*c));
    else if (stem->len > 0 && stem->str[stem->len - 1] != '_')
      g_string_append_c (stem, '_');
}

char *
dba_table_indexes_make_name (DbaCatalog *catalog, const DbaTable *table, const DbaIndexSpec *spec,
                             GHashTable *given)
{
  g_autoptr (GString) stem = g_string_new (NULL);
  char *name = NULL;

  append_words (stem, table->name);
  for (guint i = 0; i < spec->keys->len; i++)
    {
      const DbaIndexKey *key = spec->keys->pdata[i];

      append_words (stem, "_");
      append_words (stem, key->column ?: key->expression);
    }
  g_string_truncate (stem, MIN (stem->len, MAX_STEM_BYTES));
  append_words (stem, "_");

  name = g_strconcat (stem->str, "idx", NULL);
  for (guint n = 2; !dba_table_indexes_is_name_free (catalog, table, name)
                    || g_hash_table_contains (given, name);
       n++)
    {
      g_free (name);
      name = g_strdup_printf ("%sidx%u", stem->str, n);
    }

  g_hash_table_add (given, g_strdup (name));
  return name;
}

static guint
guess_width (const DbaTable *table, const char *name)
{
  const DbaTableColumn *column = name != NULL ? dba_table_get_column (table, name) : NULL;
  DbaKind kind = column != NULL ? column->kind : DBA_KIND_TEXT;

  return kind == DBA_KIND_NUMBER || kind == DBA_KIND_TIME || kind == DBA_KIND_BOOLEAN ? FIXED_BYTES
                                                                                      : TEXT_BYTES;
}

gint64
dba_table_indexes_guess_size (const DbaTable *table, const DbaIndexSpec *spec)
{
  gint64 width = ENTRY_BYTES;

  for (guint i = 0; i < spec->keys->len; i++)
    width += guess_width (table, ((DbaIndexKey *) spec->keys->pdata[i])->column);
  for (guint i = 0; i < spec->included->len; i++)
    width += guess_width (table, spec->included->pdata[i]);

  return table->row_estimate >= 0 ? table->row_estimate * width : -1;
}
