#include "engines/clickhouse/dba-clickhouse.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-catalog-private.h"
#include "sql/dba-quote.h"
#include "sql/dba-tokens.h"

/* A row is a schema, a name, rows, bytes and a comment. */
static void
read_size (DbaCatalog *catalog, const DbaCell *row)
{
  g_autofree char *schema = dba_cell_dup_text (&row[0]);
  g_autofree char *name = dba_cell_dup_text (&row[1]);
  g_autofree char *n_rows = dba_cell_dup_text (&row[2]);
  g_autofree char *n_bytes = dba_cell_dup_text (&row[3]);
  DbaTable *table = (DbaTable *) dba_catalog_get_table (catalog, schema, name);

  if (table == NULL)
    return;

  table->row_estimate = g_ascii_strtoll (n_rows ?: "-1", NULL, 10);
  table->size_bytes = g_ascii_strtoll (n_bytes ?: "-1", NULL, 10);
  if (row[4].length > 0)
    table->comment = dba_catalog_keep (catalog, row[4].text, row[4].length);
}

/* The server gives a view's whole CREATE statement. */
static void
complete_table (DbaCatalog *catalog, DbaTable *table)
{
  g_autoptr (DbaTokens) tokens =
      dba_tokens_new_trusted (&dba_dialect_clickhouse, table->definition ?: "");
  guint as = dba_tokens_find (tokens, 0, tokens->length, "AS");

  if (as + 1 < tokens->length)
    table->definition = dba_tokens_get (tokens, as + 1)->start;

  for (guint i = 0; i < table->columns->len; i++)
    {
      DbaTableColumn *column = table->columns->pdata[i];

      column->number = i + 1;
      column->kind = dba_clickhouse_get_kind (column->type);
    }
}

gboolean
dba_clickhouse_complete_catalog (DbaSession *session, DbaCatalog *catalog,
                                 GCancellable *cancellable, GError **error)
{
  const char *path = dba_clickhouse_get_version (session) >= DBA_CLICKHOUSE_MODERN
                         ? "engines/clickhouse/sizes.sql"
                         : "engines/clickhouse/sizes-old.sql";
  g_autoptr (DbaResult) sizes = dba_session_fetch (
      session, &(DbaStatement){ dba_data_get_text (path) }, 0, cancellable, error);
  g_autoptr (DbaRowReader) reader = sizes != NULL ? dba_row_reader_new (sizes) : NULL;

  if (sizes == NULL)
    return FALSE;

  for (guint64 i = 0; i < dba_result_get_n_rows (sizes); i++)
    read_size (catalog, dba_row_reader_get (reader, i));
  for (guint i = 0; i < catalog->tables->len; i++)
    complete_table (catalog, catalog->tables->pdata[i]);

  return TRUE;
}

GStrv
dba_clickhouse_load_ddl (DbaSession *session, const DbaTable *table, GCancellable *cancellable,
                         GError **error)
{
  g_autofree char *name = dba_sql_quote_table (&dba_dialect_clickhouse, table->schema, table->name);
  g_autofree char *sql = g_strconcat ("SHOW CREATE TABLE ", name, NULL);

  return dba_session_fetch_strings (session, &(DbaStatement){ sql }, cancellable, error);
}

DbaResult *
dba_clickhouse_fetch_within (DbaSession *session, const char *before, const DbaStatement *statement,
                             const char *after, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_clickhouse, statement->sql);
  const DbaToken *last = dba_tokens_get (tokens, tokens->length - 1);
  int length = tokens->length > 0 ? last->start + last->length - statement->sql : 0;
  g_autofree char *sql = g_strdup_printf ("%s%.*s%s", before, length, statement->sql, after);
  DbaStatement whole = *statement;
  GError *failure = NULL;
  DbaResult *rows = NULL;

  whole.sql = sql;
  if ((rows = dba_session_fetch (session, &whole, 0, cancellable, &failure)) != NULL)
    return rows;

  dba_error_set_position (&failure, dba_error_get_position (failure) - (int) strlen (before));
  g_propagate_error (error, failure);
  return NULL;
}
