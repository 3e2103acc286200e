#include "tools/dba-suspect.h"

#include "sql/dba-quote.h"

#define MAX_TOKENS 5000

DbaSuspect *
dba_suspect_new (DbaCatalog *catalog, const char *text)
{
  g_autoptr (DbaSuspect) self = g_new (DbaSuspect, 1);

  *self = (DbaSuspect){ catalog, text, dba_lexer_tokenize (catalog->dialect, text, -1) };
  return self->tokens->len <= MAX_TOKENS ? g_steal_pointer (&self) : NULL;
}

void
dba_suspect_free (DbaSuspect *self)
{
  g_array_unref (self->tokens);
  g_free (self);
}

const DbaToken *
dba_suspect_get_token (const DbaSuspect *self, guint index)
{
  return &g_array_index (self->tokens, DbaToken, index);
}

char *
dba_suspect_dup_name (const DbaSuspect *self, guint index)
{
  return dba_token_dup_name (dba_suspect_get_token (self, index), self->catalog->dialect);
}

char *
dba_suspect_dup_qualifier (const DbaSuspect *self, guint index)
{
  return dba_words_match (self->tokens, index - 1, ".")
                 && dba_words_is_name (self->tokens, index - 2)
             ? dba_suspect_dup_name (self, index - 2)
             : NULL;
}

char *
dba_suspect_dup_literal (const DbaSuspect *self, guint index)
{
  const DbaToken *token = dba_suspect_get_token (self, index);
  GString *text = NULL;

  if (!dba_dialect_is_sql (self->catalog->dialect) && *token->start == '"' && !token->unterminated)
    return dba_suspect_dup_name (self, index);
  if (token->kind != DBA_TOKEN_STRING || *token->start != '\'' || token->unterminated)
    return NULL;

  text = g_string_new_len (token->start + 1, token->length - 2);
  g_string_replace (text, "''", "'", 0);

  return g_string_free (text, FALSE);
}

const DbaTable *
dba_suspect_find_table (const DbaSuspect *self, const DbaQuerySource *source)
{
  g_autofree char *written =
      source->name != NULL && source->columns == NULL
          ? dba_sql_quote_table (self->catalog->dialect, source->schema, source->name)
          : NULL;

  return written != NULL ? dba_catalog_find_table (self->catalog, written, NULL) : NULL;
}

GPtrArray *
dba_suspect_list_tables (const DbaSuspect *self, guint index, const char *qualifier)
{
  g_autoptr (DbaQueryScope) scope =
      dba_query_scope_new (self->catalog->dialect, self->tokens, index);
  GPtrArray *tables = g_ptr_array_new ();

  for (guint i = 0; i < scope->sources->len; i++)
    {
      const DbaQuerySource *source = scope->sources->pdata[i];
      const DbaTable *table = dba_suspect_find_table (self, source);

      if (table != NULL
          && (qualifier == NULL
              || g_ascii_strcasecmp (qualifier, source->alias ?: source->name) == 0))
        g_ptr_array_add (tables, (gpointer) table);
    }

  return tables;
}

GPtrArray *
dba_suspect_list_owners (const DbaSuspect *self, guint index)
{
  g_autofree char *qualifier = dba_suspect_dup_qualifier (self, index);

  return dba_suspect_list_tables (self, index, qualifier);
}

static guint
find_operand (const DbaSuspect *self, guint index)
{
  while (dba_words_match (self->tokens, index - 1, ",") && index >= 2
         && dba_suspect_get_token (self, index - 2)->kind == DBA_TOKEN_STRING)
    index -= 2;

  if (dba_words_match (self->tokens, index - 1, "(")
      && dba_words_match (self->tokens, index - 2, "IN"))
    return index - 3;

  return dba_words_match (self->tokens, index - 1, "= == LIKE") ? index - 2 : G_MAXUINT;
}

const DbaTableColumn *
dba_suspect_find_column (const DbaSuspect *self, guint index, const DbaTable **table)
{
  g_autofree char *name =
      dba_words_is_name (self->tokens, index) ? dba_suspect_dup_name (self, index) : NULL;
  g_autoptr (GPtrArray) owners = name != NULL ? dba_suspect_list_owners (self, index) : NULL;
  const DbaTableColumn *column = NULL;

  for (guint i = 0; owners != NULL && i < owners->len && column == NULL; i++)
    column = dba_table_get_column (*table = owners->pdata[i], name);

  return column;
}

const DbaTableColumn *
dba_suspect_find_compared (const DbaSuspect *self, guint index, const DbaTable **table)
{
  return dba_suspect_find_column (self, find_operand (self, index), table);
}

gboolean
dba_suspect_found_nothing (DbaResult *rows)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);

  if (dba_result_get_n_rows (rows) != 1)
    return dba_result_get_n_rows (rows) == 0;

  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    {
      const DbaCell *cell = &dba_row_reader_get (reader, 0)[i];

      if (cell->kind != DBA_KIND_NULL && (cell->length != 1 || *cell->text != '0'))
        return FALSE;
    }

  return TRUE;
}
