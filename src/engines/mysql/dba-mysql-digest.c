#include "engines/mysql/dba-mysql-digest.h"

#include "sql/dba-lexer.h"
#include "sql/dba-mentions.h"
#include "sql/dba-quote.h"

/* Lends the table's own spelling if the word stands for one that differs in case; or NULL. */
static const char *
respell (const DbaToken *word, GPtrArray *mentions, const char *const *tables)
{
  g_autofree char *name = g_strndup (word->start, word->length);

  for (guint i = 0; i < mentions->len; i++)
    if (g_str_equal (((DbaMention *) mentions->pdata[i])->name, name)
        && !g_strv_contains (tables, name))
      for (const char *const *table = tables; *table != NULL; table++)
        if (g_ascii_strcasecmp (*table, name) == 0)
          return *table;

  return NULL;
}

char *
dba_mysql_mend_digest (const char *sql, const char *const *tables)
{
  const DbaDialect *dialect = &dba_dialect_mysql;
  g_autoptr (GString) text = g_string_new (sql);
  g_autoptr (GArray) tokens = NULL;
  g_autoptr (GPtrArray) mentions = NULL;
  GString *copy = NULL;
  DbaLexer lexer;
  DbaToken token;
  gboolean follows_word = FALSE;

  g_string_replace (text, "(...)", "(?)", 0);
  g_string_replace (text, "?, ...", "?, ?", 0);
  tokens = dba_lexer_tokenize (dialect, text->str, -1);
  mentions = dba_sql_list_mentions (dialect, tokens);

  copy = g_string_new (NULL);
  dba_lexer_init (&lexer, dialect, text->str, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      const char *table = token.kind == DBA_TOKEN_WORD ? respell (&token, mentions, tables) : NULL;

      if (table != NULL)
        g_string_append_printf (copy, "`%s`", table);
      else if (!follows_word || token.kind != DBA_TOKEN_SPACE || token.start[token.length] != '(')
        g_string_append_len (copy, token.start, token.length);
      follows_word =
          token.kind == DBA_TOKEN_WORD && !dba_sql_is_keyword (token.start, token.length);
      follows_word |= dba_token_is_any (&token, "CAST");
    }

  return g_strchomp (g_string_free (copy, FALSE));
}
