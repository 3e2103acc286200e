/* SQLite and MySQL call a table by its alias alone, so the table is looked for in the statement and
 * in the views that it reads. This is a guess for people: nothing is allowed or refused by it. */

#include "db/dba-plan-build.h"

#include "sql/dba-words.h"

typedef struct
{
  char *name;
  const DbaTable *table; /* or NULL */
  gboolean is_query;     /* a CTE */
} Source;

typedef struct
{
  const DbaDialect *dialect;
  DbaCatalog *catalog;
  GHashTable *tables;   /* a name in lower case -> DbaTable */
  GHashTable *sources;  /* an alias in lower case -> a GArray of each Source that has it */
  GHashTable *queries;  /* the names of CTEs, in lower case */
  GHashTable *extremes; /* the columns in min() or max(), in lower case */
  GPtrArray *views;     /* of DbaTable, in the order of reading */
} Names;

static void
clear_source (gpointer data)
{
  g_free (((Source *) data)->name);
}

static const DbaTable *
find_table (Names *self, const char *schema, const char *name)
{
  g_autofree char *key = g_ascii_strdown (name, -1);

  if (self->catalog == NULL)
    return NULL;

  return dba_catalog_get_table (self->catalog, schema, name)
             ?: g_hash_table_lookup (self->tables, key);
}

static char *
dup_name (Names *self, GArray *tokens, guint at)
{
  if (at >= tokens->len || !dba_token_is_name (&g_array_index (tokens, DbaToken, at)))
    return NULL;

  return dba_token_dup_name (&g_array_index (tokens, DbaToken, at), self->dialect);
}

static void
add_source (Names *self, const char *alias, Source source)
{
  g_autofree char *key = g_ascii_strdown (alias, -1);
  GArray *sources = g_hash_table_lookup (self->sources, key);

  if (sources == NULL)
    {
      sources = g_array_new (FALSE, FALSE, sizeof (Source));
      g_array_set_clear_func (sources, clear_source);
      g_hash_table_insert (self->sources, g_steal_pointer (&key), sources);
    }

  source.name = g_strdup (source.name);
  g_array_append_val (sources, source);
}

/* Reads "[schema.]name [[AS] alias]". After a comma it may be a column, so there only a name that
 * is known counts. */
static void
read_source (Names *self, GArray *tokens, guint at, gboolean is_certain)
{
  gboolean qualified = dba_words_match (tokens, at + 1, ".");
  g_autofree char *schema = qualified ? dup_name (self, tokens, at) : NULL;
  g_autofree char *name = dup_name (self, tokens, at += qualified ? 2 : 0);
  g_autofree char *key = g_ascii_strdown (name ?: "", -1);
  g_autofree char *alias = NULL;
  Source source = { name, .is_query = !qualified && g_hash_table_contains (self->queries, key) };

  if (name == NULL)
    return;

  source.table = source.is_query ? NULL : find_table (self, schema, name);
  if (source.table == NULL && !source.is_query && !is_certain)
    return;

  if (dba_words_match (tokens, at + 1, "AS"))
    alias = dup_name (self, tokens, at + 2);
  else if (dba_words_is_name (tokens, at + 1))
    alias = dup_name (self, tokens, at + 1);
  add_source (self, alias ?: name, source);

  if (alias == NULL && schema != NULL)
    {
      g_autofree char *whole = g_strconcat (schema, ".", name, NULL);

      add_source (self, whole, source);
    }
  if (source.table != NULL && source.table->kind == DBA_TABLE_VIEW
      && !g_ptr_array_find (self->views, source.table, NULL))
    g_ptr_array_add (self->views, (gpointer) source.table);
}

static void
read_statement (Names *self, const char *sql)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (self->dialect, sql ?: "", -1);

  for (guint i = 0; i < tokens->len; i++)
    {
      g_autofree char *name = dup_name (self, tokens, i + 1);
      guint after = i + 2;

      if (name == NULL)
        continue;

      if (dba_words_match (tokens, i, "WITH RECURSIVE ,"))
        {
          if (dba_words_match (tokens, after, "("))
            after = dba_words_find_closing (tokens, after) + 1;
          if (dba_words_match (tokens, after, "AS")
              && dba_words_match (tokens, after + 1, "( MATERIALIZED NOT"))
            g_hash_table_add (self->queries, g_ascii_strdown (name, -1));
        }
      if (dba_words_match (tokens, i - 1, "MIN MAX") && dba_words_match (tokens, i, "("))
        {
          g_autofree char *column = dup_name (self, tokens, dba_words_find_closing (tokens, i) - 1);

          g_hash_table_add (self->extremes, g_ascii_strdown (column ?: "", -1));
        }
      if (dba_words_match (tokens, i, "FROM JOIN STRAIGHT_JOIN UPDATE , ("))
        read_source (self, tokens, i + 1, !dba_words_match (tokens, i, ", ("));
    }
}

static gboolean
has_index (const DbaTable *table, const char *name)
{
  for (guint i = 0; table != NULL && i < table->indexes->len; i++)
    if (g_strcmp0 (((DbaIndex *) table->indexes->pdata[i])->name, name) == 0)
      return TRUE;

  return FALSE;
}

/* The only source, or with @index the only one whose table has it; NULL if there are several. */
static const Source *
choose_source (GArray *sources, const char *index)
{
  const char *name = NULL;
  guint found = 0;

  for (guint i = 0; i < sources->len; i++)
    {
      Source source = g_array_index (sources, Source, i);

      if (index != NULL && !has_index (source.table, index))
        continue;
      if (name != NULL && g_ascii_strcasecmp (name, source.name) != 0)
        return NULL;
      name = source.name;
      found = i;
    }

  return name != NULL ? &g_array_index (sources, Source, found) : NULL;
}

/* For min() or max() SQLite says only "SEARCH t", whether it steps to the end of the key or has to
 * read every row. */
static gboolean
searches_every_row (Names *self, const DbaPlanNode *node, const DbaTable *table)
{
  if (!g_str_equal (node->operation, "Search") || node->index != NULL
      || g_hash_table_contains (self->extremes, "rowid"))
    return FALSE;

  for (guint i = 0; i < table->columns->len; i++)
    {
      const DbaTableColumn *column = table->columns->pdata[i];
      g_autofree char *key = g_ascii_strdown (column->name, -1);

      if (column->primary_key && g_hash_table_contains (self->extremes, key))
        return FALSE;
    }

  return TRUE;
}

static void
name_node (Names *self, DbaPlanNode *node)
{
  const DbaTable *table = NULL;

  if (node->relation != NULL && self->catalog != NULL)
    table = dba_catalog_get_table (self->catalog, node->schema, node->relation);
  else if (node->relation == NULL && node->alias != NULL)
    {
      g_autofree char *key = g_ascii_strdown (node->alias, -1);
      GArray *sources = g_hash_table_lookup (self->sources, key);
      Source plain = { node->alias, find_table (self, NULL, node->alias) };
      const Source *source = &plain;

      /* Subqueries may give one alias to several tables. Only an index then tells which is meant.
       */
      if (sources != NULL)
        source = choose_source (sources, NULL) ?: choose_source (sources, node->index);
      if (source == NULL)
        return;

      table = source->table;
      if (source->is_query || (table != NULL && table->kind == DBA_TABLE_VIEW))
        node->kind = DBA_PLAN_OTHER_SCAN;
      else
        node->relation = g_strdup (table != NULL ? table->name : source->name);
    }

  if (table != NULL && node->kind == DBA_PLAN_INDEX_SCAN && searches_every_row (self, node, table))
    node->kind = DBA_PLAN_FULL_SCAN;
  if (table != NULL && node->schema == NULL)
    node->schema = g_strdup (table->schema);
  if (table != NULL && table->row_estimate >= 0 && isnan (node->table_rows))
    node->table_rows = table->row_estimate;
}

/* Only the plainest case: nothing filters, groups or sorts the rows before they are counted off. */
static gboolean
has_plain_limit (const DbaDialect *dialect, const char *sql)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (dialect, sql ?: "", -1);
  gboolean has_limit = FALSE;

  for (guint i = 0; i < tokens->len; i++)
    {
      if (dba_words_match (tokens, i, "WHERE GROUP DISTINCT OFFSET ("))
        return FALSE;
      has_limit |= dba_words_match (tokens, i, "LIMIT");
    }

  return has_limit;
}

void
dba_plan_name_tables (DbaPlan *plan, const DbaDialect *dialect, DbaCatalog *catalog)
{
  g_autoptr (GHashTable) tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) queries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) sources =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) extremes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) views = g_ptr_array_new ();
  Names self = { dialect, catalog, tables, sources, queries, extremes, views };

  for (guint i = 0; catalog != NULL && i < catalog->tables->len; i++)
    {
      DbaTable *table = catalog->tables->pdata[i];

      if (g_strcmp0 (table->schema, catalog->default_schema) == 0)
        g_hash_table_insert (tables, g_ascii_strdown (table->name, -1), table);
    }

  read_statement (&self, plan->sql);
  for (guint i = 0; i < views->len; i++)
    read_statement (&self, ((DbaTable *) views->pdata[i])->definition);

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];

      if (node->kind == DBA_PLAN_FULL_SCAN || node->kind == DBA_PLAN_INDEX_SCAN)
        name_node (&self, node);
    }

  plan->stops_early = has_plain_limit (dialect, plan->sql);
}
