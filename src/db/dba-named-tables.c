#include "db/dba-named-tables.h"

#include "sql/dba-query-scope.h"
#include "sql/dba-quote.h"

#define MAX_QUERIES 100

static void
add_once (GPtrArray *tables, const DbaTable *table)
{
  if (table != NULL && !g_ptr_array_find (tables, table, NULL))
    g_ptr_array_add (tables, (gpointer) table);
}

void
dba_named_tables_add (GPtrArray *tables, DbaCatalog *catalog, const char *written)
{
  add_once (tables, dba_catalog_find_table (catalog, written, NULL));
}

/* Outside SQL a table's name is a word or a string, with no keyword before it. */
static void
add_native (GPtrArray *tables, DbaCatalog *catalog, GArray *tokens)
{
  g_autoptr (GHashTable) words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *token = &g_array_index (tokens, DbaToken, i);
      gsize quote = token->length >= 2 && strchr ("\"'", *token->start) != NULL;

      g_hash_table_add (words, g_strndup (token->start + quote, token->length - 2 * quote));

      /* The path of a request: /logs/_search */
      if (*token->start == '/' && catalog->dialect->request_lines)
        g_hash_table_add (words, g_strndup (token->start + 1, strcspn (token->start + 1, "/? \n")));
    }

  for (guint i = 0; i < catalog->tables->len; i++)
    if (g_hash_table_contains (words, ((DbaTable *) catalog->tables->pdata[i])->name))
      add_once (tables, catalog->tables->pdata[i]);
}

static void
add_sources (GPtrArray *tables, DbaCatalog *catalog, GArray *tokens, guint query)
{
  g_autoptr (DbaQueryScope) scope = dba_query_scope_new (catalog->dialect, tokens, query);

  for (guint i = 0; i < scope->sources->len; i++)
    {
      const DbaQuerySource *source = scope->sources->pdata[i];
      g_autofree char *written =
          source->name != NULL && source->columns == NULL
              ? dba_sql_quote_table (catalog->dialect, source->schema, source->name)
              : NULL;

      if (written != NULL)
        dba_named_tables_add (tables, catalog, written);
    }
}

void
dba_named_tables_add_from (GPtrArray *tables, DbaCatalog *catalog, const char *statement)
{
  g_autoptr (GArray) tokens = dba_lexer_tokenize (catalog->dialect, statement, -1);

  if (!dba_dialect_is_sql (catalog->dialect))
    {
      add_native (tables, catalog, tokens);
      return;
    }

  for (guint i = 0, n_queries = 0; i < tokens->len && n_queries < MAX_QUERIES; i++)
    if (i == 0 || dba_words_match (tokens, i, "SELECT"))
      {
        add_sources (tables, catalog, tokens, i);
        n_queries++;
      }
}
