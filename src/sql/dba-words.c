#include "sql/dba-words.h"

#include "sql/dba-quote.h"

const DbaToken *
dba_words_get (GArray *tokens, guint index)
{
  static const DbaToken none = { DBA_TOKEN_SPACE, "" };

  return index < tokens->len ? &g_array_index (tokens, DbaToken, index) : &none;
}

gboolean
dba_words_match (GArray *tokens, guint index, const char *words)
{
  return dba_token_is_any (dba_words_get (tokens, index), words);
}

gboolean
dba_words_is_name (GArray *tokens, guint index)
{
  const DbaToken *token = dba_words_get (tokens, index);

  return token->kind == DBA_TOKEN_QUOTED_NAME
         || (token->kind == DBA_TOKEN_WORD && !dba_sql_is_keyword (token->start, token->length));
}

guint
dba_words_find_closing (GArray *tokens, guint index)
{
  int depth = 0;

  for (; index < tokens->len; index++)
    {
      depth += dba_words_match (tokens, index, "(") - dba_words_match (tokens, index, ")");
      if (depth == 0)
        break;
    }

  return index;
}
