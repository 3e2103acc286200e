#include "sql/dba-tokens.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <string.h>

/* Besides the symbols, what makes a syntax tree taller without opening a parenthesis. */
static const char chaining_words[] =
    "AND OR XOR NOT IS ISNULL NOTNULL UNION INTERSECT EXCEPT JOIN CASE COLLATE AT LIKE ILIKE "
    "SIMILAR BETWEEN IN OPERATOR";

static gboolean
check_text (const char *sql, GError **error)
{
  if (strnlen (sql, DBA_MAX_STATEMENT_BYTES + 1) > DBA_MAX_STATEMENT_BYTES)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("The statement is longer than 1 MB"));
      dba_error_set_hint (error, _ ("Send it as several shorter statements."));
      return FALSE;
    }
  if (!g_utf8_validate (sql, -1, NULL))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("The statement is not valid UTF-8"));
      return FALSE;
    }

  return TRUE;
}

static gboolean
check_token (const DbaToken *token, GError **error)
{
  if (token->kind == DBA_TOKEN_EXECUTABLE_COMMENT)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("A comment that the server would run is not allowed"));
      dba_error_set_hint (error, _ ("Write it as ordinary SQL, or leave it out."));
      return FALSE;
    }
  if (dba_token_is (token, ";"))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("Only one statement may run at a time"));
      dba_error_set_hint (error, _ ("Send each statement by itself."));
      return FALSE;
    }

  return TRUE;
}

static gboolean
refuse_complexity (GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
               _ ("The statement is too complex: the limits are %d levels of nesting and %d "
                  "operators"),
               DBA_MAX_STATEMENT_DEPTH, DBA_MAX_STATEMENT_OPERATORS);
  dba_error_set_hint (error, _ ("Split it into simpler statements."));
  return FALSE;
}

static gboolean
check_tokens (const DbaTokens *self, GError **error)
{
  guint n_operators = 0;

  for (guint i = 0; i < self->length; i++)
    {
      const DbaToken *token = dba_tokens_get (self, i);

      if (!check_token (token, error))
        return FALSE;
      n_operators += token->kind == DBA_TOKEN_OPERATOR || dba_token_is_any (token, chaining_words);
    }

  if (self->depth > DBA_MAX_STATEMENT_DEPTH
      || (n_operators > DBA_MAX_STATEMENT_OPERATORS && dba_dialect_is_sql (self->dialect)))
    return refuse_complexity (error);
  if (self->length > 0)
    return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The statement is empty"));
  return FALSE;
}

/* A parenthesis that is never closed has the end for its partner, and is the parser's to report. */
static void
pair_parentheses (DbaTokens *self)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->length; i++)
    {
      g_array_append_val (self->partners, self->length);
      if (dba_tokens_are (self, i, "( [ {"))
        g_array_append_val (open, i);
      else if (dba_tokens_are (self, i, ") ] }") && open->len > 0)
        {
          g_array_index (self->partners, guint, g_array_index (open, guint, open->len - 1)) = i;
          g_array_set_size (open, open->len - 1);
        }
      self->depth = MAX (self->depth, open->len);
    }
}

DbaTokens *
dba_tokens_new_trusted (const DbaDialect *dialect, const char *sql)
{
  DbaTokens *self = g_new0 (DbaTokens, 1);

  self->dialect = dialect;
  self->sql = sql;
  self->tokens = dba_lexer_tokenize (dialect, sql, -1);
  self->partners = g_array_new (FALSE, FALSE, sizeof (guint));

  /* T-SQL's authors write ;WITH, lest the statement before it lacked its own. */
  if (dialect->needs_no_semicolon && self->tokens->len > 0
      && dba_token_is (&g_array_index (self->tokens, DbaToken, 0), ";"))
    g_array_remove_index (self->tokens, 0);

  self->length = self->tokens->len;
  while (dba_token_is (dba_tokens_get (self, self->length - 1), ";"))
    self->length--;

  pair_parentheses (self);
  return self;
}

DbaTokens *
dba_tokens_new (const DbaDialect *dialect, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) self = NULL;

  if (!check_text (sql, error))
    return NULL;

  self = dba_tokens_new_trusted (dialect, sql);
  return check_tokens (self, error) ? g_steal_pointer (&self) : NULL;
}

void
dba_tokens_free (DbaTokens *self)
{
  g_array_unref (self->tokens);
  g_array_unref (self->partners);
  g_free (self);
}

const DbaToken *
dba_tokens_get (const DbaTokens *self, guint index)
{
  static const DbaToken nothing = { .kind = DBA_TOKEN_SPACE, .start = "" };

  return index < self->length ? &g_array_index (self->tokens, DbaToken, index) : &nothing;
}

gboolean
dba_tokens_are (const DbaTokens *self, guint index, const char *words)
{
  const DbaToken *token = dba_tokens_get (self, index);

  return dba_token_is_any (token, words)
         && (token->kind != DBA_TOKEN_WORD
             || !dba_token_is (dba_tokens_get (self, index - 1), "."));
}

guint
dba_tokens_skip (const DbaTokens *self, guint index)
{
  if (dba_tokens_are (self, index, "( [ {"))
    index = g_array_index (self->partners, guint, index);

  return MIN (index + 1, self->length);
}

guint
dba_tokens_find (const DbaTokens *self, guint from, guint to, const char *words)
{
  for (guint i = from; i < MIN (to, self->length); i = dba_tokens_skip (self, i))
    {
      gboolean is_distinct_from =
          dba_tokens_are (self, i, "FROM") && dba_tokens_are (self, i - 1, "DISTINCT");

      if (dba_tokens_are (self, i, words) && !is_distinct_from)
        return i;
    }

  return to;
}

char *
dba_tokens_dup_text (const DbaTokens *self, guint from, guint to)
{
  const DbaToken *first = dba_tokens_get (self, from);
  const DbaToken *last = dba_tokens_get (self, MIN (to, self->length) - 1);

  if (from >= MIN (to, self->length))
    return g_strdup ("");

  return g_strndup (first->start, last->start + last->length - first->start);
}

guint
dba_tokens_find_verb (const DbaTokens *self, guint from)
{
  if (!dba_tokens_are (self, from, "WITH"))
    return from;

  /* It follows a definition, so a CTE that is named like one is passed over. */
  for (guint i = from + 1; i < self->length; i = dba_tokens_skip (self, i))
    if (dba_tokens_are (self, i, "SELECT VALUES TABLE INSERT UPDATE DELETE REPLACE MERGE")
        && !dba_tokens_are (self, i - 1, "WITH RECURSIVE ,"))
      return i;

  return from;
}
