#include "sql/dba-mentions.h"

#include "sql/dba-lexer.h"
#include "sql/dba-quote.h"
#include "sql/dba-words.h"

#include <string.h>

#define OPENERS "FROM JOIN STRAIGHT_JOIN INTO UPDATE TABLE TABLES TRUNCATE USING REFERENCES"
#define CLOSERS                                                                                    \
  "SELECT WITH WHERE GROUP ORDER HAVING WINDOW LIMIT SET VALUES RETURNING FOR DUPLICATE ADD "      \
  "ALTER "                                                                                         \
  "DROP"
#define FILLERS "ONLY LATERAL IGNORE LOW_PRIORITY IF NOT EXISTS DUAL"

/* What a pair of parentheses holds so far. */
typedef enum
{
  PLACE_OTHER,
  PLACE_TABLES,    /* a comma brings another */
  PLACE_ARGUMENTS, /* of a function that has a FROM of its own */
} Place;

static void
mention_free (gpointer data)
{
  DbaMention *self = data;

  g_free (self->schema);
  g_free (self->name);
  g_free (self->alias);
  g_free (self);
}

static GHashTable *
list_ctes (const DbaDialect *dialect, GArray *tokens)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 1; i < tokens->len; i++)
    if (dba_token_is_name (dba_words_get (tokens, i))
        && (dba_words_match (tokens, i - 1, "WITH RECURSIVE")
            || (dba_words_match (tokens, i + 1, "AS")
                && dba_words_match (tokens, i + 2, "( MATERIALIZED NOT")
                && dba_words_match (tokens, i - 1, ","))))
      g_hash_table_add (names, dba_token_dup_name (dba_words_get (tokens, i), dialect));

  return names;
}

/* Leaves @index on the last part of the name. */
static DbaMention *
read_mention (const DbaDialect *dialect, GArray *tokens, guint *index)
{
  DbaMention *mention = g_new0 (DbaMention, 1);
  const DbaToken *alias = NULL;

  mention->name = dba_token_dup_name (dba_words_get (tokens, *index), dialect);
  while (dba_token_is (dba_words_get (tokens, *index + 1), ".")
         && dba_token_is_name (dba_words_get (tokens, *index + 2)))
    {
      *index += 2;
      g_free (mention->schema);
      mention->schema = mention->name;
      mention->name = dba_token_dup_name (dba_words_get (tokens, *index), dialect);
    }

  alias = dba_words_get (
      tokens, *index + (dba_token_is (dba_words_get (tokens, *index + 1), "AS") ? 2 : 1));
  if (alias->kind == DBA_TOKEN_QUOTED_NAME
      || (alias->kind == DBA_TOKEN_WORD && !dba_sql_is_keyword (alias->start, alias->length)))
    mention->alias = dba_token_dup_name (alias, dialect);

  return mention;
}

static gboolean
opens_tables (GArray *tokens, guint index, Place place)
{
  const DbaToken *token = dba_words_get (tokens, index);
  const DbaToken *before = dba_words_get (tokens, index - 1);

  return dba_token_is_any (token, OPENERS) && place != PLACE_ARGUMENTS
         && !(dba_token_is (token, "FROM") && dba_token_is (before, "DISTINCT"))
         && !(dba_token_is (token, "UPDATE") && dba_token_is_any (before, "FOR KEY DO ON"))
         && !(dba_token_is (token, "USING") && dba_words_match (tokens, index + 1, "("));
}

GPtrArray *
dba_sql_list_mentions (const DbaDialect *dialect, GArray *tokens)
{
  GPtrArray *mentions = g_ptr_array_new_with_free_func (mention_free);
  g_autoptr (GHashTable) ctes = list_ctes (dialect, tokens);
  g_autofree Place *places = g_new0 (Place, tokens->len + 1);
  Place *place = places;
  gboolean expects = FALSE;

  for (guint i = 0; i < tokens->len; i++)
    {
      const DbaToken *token = dba_words_get (tokens, i);
      const DbaToken *before = dba_words_get (tokens, i - 1);

      if (dba_token_is (token, "("))
        *++place = dba_token_is_any (before, "EXTRACT SUBSTRING SUBSTR TRIM OVERLAY CONVERT")
                       ? PLACE_ARGUMENTS
                       : (expects ? PLACE_TABLES : PLACE_OTHER);
      else if (dba_token_is (token, ")"))
        place -= place > places;
      else if (dba_token_is (before, "."))
        continue;
      else if (opens_tables (tokens, i, *place)
               || (dba_token_is (token, ",") && *place == PLACE_TABLES))
        {
          *place = PLACE_TABLES;
          expects = TRUE;
        }
      else if (dba_token_is_any (token, CLOSERS))
        {
          *place = PLACE_OTHER;
          expects = FALSE;
        }
      else if (expects && !dba_token_is_any (token, FILLERS))
        {
          DbaMention *mention =
              dba_token_is_name (token) ? read_mention (dialect, tokens, &i) : NULL;
          gboolean is_function = dba_words_match (tokens, i + 1, "(")
                                 && dba_token_is_any (before, "FROM JOIN LATERAL ,");

          expects = FALSE;
          if (mention != NULL
              && (mention->schema != NULL
                  || !(is_function || g_hash_table_contains (ctes, mention->name))))
            g_ptr_array_add (mentions, g_steal_pointer (&mention));
          g_clear_pointer (&mention, mention_free);
        }
    }

  return mentions;
}

char *
dba_sql_redact_literals (const DbaDialect *dialect, const char *sql)
{
  GString *copy = g_string_new (NULL);
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, sql, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      gboolean is_space = token.kind == DBA_TOKEN_SPACE || token.kind == DBA_TOKEN_COMMENT
                          || token.kind == DBA_TOKEN_EXECUTABLE_COMMENT;

      /* Where such a string ends depends on the session's settings, so the rest may be inside. */
      if (token.unterminated
          || (token.kind == DBA_TOKEN_STRING
              && (g_strstr_len (token.start, token.length, "\\'") != NULL
                  || g_strstr_len (token.start, token.length, "\\\"") != NULL)))
        {
          g_string_append (copy, "…");
          break;
        }

      if (is_space)
        g_string_append (copy, copy->len > 0 && copy->str[copy->len - 1] != ' ' ? " " : "");
      else if (token.kind == DBA_TOKEN_STRING || token.kind == DBA_TOKEN_NUMBER
               || g_ascii_isdigit (*token.start))
        g_string_append_c (copy, '?');
      else
        g_string_append_len (copy, token.start, token.length);
    }

  return g_strchomp (g_string_free (copy, FALSE));
}

static void
append_value (GString *sql, const DbaDialect *dialect, const char *typed)
{
  gsize length = strlen (typed);

  /* In parentheses, a minus cannot join another to open a comment. */
  if (g_regex_match_simple ("^(-?\\d+(\\.\\d+)?|NULL)\\z", typed, G_REGEX_CASELESS | G_REGEX_RAW,
                            0))
    g_string_append_printf (sql, *typed == '-' ? "(%s)" : "%s", typed);
  else if (length >= 2 && typed[0] == '\'' && typed[length - 1] == '\'')
    dba_sql_append_text (sql, dialect, typed + 1, length - 2);
  else
    dba_sql_append_text (sql, dialect, typed, length);
}

char *
dba_sql_fill_values (const DbaDialect *dialect, const DbaParameters *parameters, GHashTable *values)
{
  GString *sql = g_string_new (NULL);
  guint n_marks = 0;
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, parameters->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      guint64 index = G_MAXUINT64;

      if (token.kind == DBA_TOKEN_PARAMETER)
        index = token.length > 1 ? g_ascii_strtoull (token.start + 1, NULL, 10) - 1 : n_marks++;

      if (index < parameters->names->len)
        append_value (sql, dialect, g_hash_table_lookup (values, parameters->names->pdata[index]));
      else
        g_string_append_len (sql, token.start, token.length);
    }

  return g_string_free (sql, FALSE);
}
