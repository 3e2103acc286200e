/* Which tables a call has used. It is a guess from the text, which only orders search results. */

#include "tools/dba-table-tools.h"

#include "base/dba-json.h"
#include "knowledge/dba-table-search.h"
#include "sql/dba-query-scope.h"
#include "sql/dba-quote.h"

#define MAX_SELECTS 16

static void
add_table (GPtrArray *tables, DbaCatalog *catalog, const char *written)
{
  const DbaTable *table = dba_catalog_find_table (catalog, written, NULL);

  if (table != NULL && !g_ptr_array_find (tables, table, NULL))
    g_ptr_array_add (tables, (gpointer) table);
}

static void
add_sources (GPtrArray *tables, DbaCatalog *catalog, GArray *tokens, guint at)
{
  g_autoptr (DbaQueryScope) scope = dba_query_scope_new (catalog->dialect, tokens, at);

  for (guint i = 0; i < scope->sources->len; i++)
    {
      const DbaQuerySource *source = scope->sources->pdata[i];
      g_autofree char *written =
          source->name != NULL && source->columns == NULL
              ? dba_sql_quote_table (catalog->dialect, source->schema, source->name)
              : NULL;

      if (written != NULL)
        add_table (tables, catalog, written);
    }
}

void
dba_invocation_note_tables (const DbaInvocation *call)
{
  const char *written = dba_json_get_string (call->arguments, "table");
  const char *sql = call->result->rows != NULL ? call->result->sql : NULL;
  g_autoptr (GPtrArray) tables = g_ptr_array_new ();
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (GArray) tokens = NULL;

  /* This is not worth reading a catalog for. */
  catalog = dba_connection_dup_catalog (dba_guard_get_connection (call->guard));
  if (catalog == NULL || (written == NULL && sql == NULL))
    return;

  if (written != NULL)
    add_table (tables, catalog, written);
  tokens = dba_lexer_tokenize (catalog->dialect, sql ?: "", -1);
  for (guint i = 0, n_selects = 0; i < tokens->len && n_selects < MAX_SELECTS; i++)
    if (dba_words_match (tokens, i, "SELECT"))
      {
        add_sources (tables, catalog, tokens, i + 1);
        n_selects++;
      }

  dba_table_search_note_use (call->guard, tables, call->cancellable);
}
