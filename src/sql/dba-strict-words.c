#include "sql/dba-strict-private.h"

/* Names, types, and other runs of tokens that read and call nothing. */

static const char reserved_everywhere[] =
    "SELECT FROM WHERE GROUP HAVING ORDER UNION INTERSECT EXCEPT JOIN INNER CROSS ON USING AS AND "
    "OR NOT IN IS LIKE BETWEEN WHEN THEN ELSE WITH INTO FOR SET DISTINCT ALL";

gboolean
dba_strict_sees_name (const DbaParser *self, int offset)
{
  return dba_token_is_name (peek (self, offset)) && !sees (self, offset, reserved_everywhere)
         && !sees (self, offset, self->grammar->reserved);
}

/* Whether nothing stands between that token and the one before it. */
gboolean
dba_strict_touches (const DbaParser *self, int offset)
{
  const DbaToken *before = peek (self, offset - 1);

  return before->length > 0 && before->start + before->length == peek (self, offset)->start;
}

/* Where only a name can stand, so that any word is one. */
char *
dba_strict_read_name (DbaParser *self)
{
  const DbaToken *token = peek (self, 0);

  require (self, dba_token_is_name (token), NULL);
  self->at += !self->failed;
  return dba_token_dup_name (token, self->tokens->dialect);
}

/* OFFSET and WINDOW are seldom reserved, so what follows them decides. */
static gboolean
sees_bare_alias (const DbaParser *self)
{
  if (sees (self, 0, "WINDOW"))
    return !sees (self, 2, "AS");
  if (sees (self, 0, "OFFSET"))
    return peek (self, 1)->kind != DBA_TOKEN_NUMBER && !sees (self, 1, "(");

  return dba_strict_sees_name (self, 0) && !sees (self, 0, self->grammar->clauses)
         && !sees (self, 0, self->grammar->join_modifiers);
}

/* With or without AS; NULL if there is none. */
char *
dba_strict_read_alias (DbaParser *self)
{
  gboolean has_word = take (self, "AS");
  const DbaToken *token = peek (self, 0);

  if (token->kind == DBA_TOKEN_STRING && *token->start == '\''
      && !self->tokens->dialect->backslash_escapes
      && (has_word || has (self, DBA_GRAMMAR_ALIAS_EQUALS)))
    {
      self->at++;
      return dba_token_dup_name (token, self->tokens->dialect);
    }

  return has_word || sees_bare_alias (self) ? dba_strict_read_name (self) : NULL;
}

/* The first @count parts with dots between them; NULL for none. */
char *
dba_strict_join (GPtrArray *parts, guint count)
{
  GString *joined = count > 0 ? g_string_new (parts->pdata[0]) : NULL;

  for (guint i = 1; i < count; i++)
    g_string_append_printf (joined, ".%s", (char *) parts->pdata[i]);

  return joined != NULL ? g_string_free (joined, FALSE) : NULL;
}

/* A list in parentheses, or a single name. */
void
dba_strict_read_names (DbaParser *self, GPtrArray *names)
{
  gboolean is_list = take (self, "(");

  do
    g_ptr_array_add (names, dba_strict_read_name (self));
  while (is_list && take (self, ","));

  if (is_list)
    expect (self, ")");
}

/* Parentheses with no query in them and, unless @words is NULL, no other word outside further
 * parentheses. */
void
dba_strict_skip_inert (DbaParser *self, const char *words, const char *hint)
{
  guint end = dba_tokens_skip (self->tokens, self->at) - 1;
  guint next = self->at + 1;

  for (expect (self, "("); !self->failed && self->at < end; self->at += !self->failed)
    {
      require (self, !sees (self, 0, "SELECT FROM TABLE . {"), hint);
      if (self->at < next)
        continue;

      require (self, words == NULL || !dba_token_is_name (peek (self, 0)) || sees (self, 0, words),
               hint);
      next = dba_tokens_skip (self->tokens, self->at);
    }

  expect (self, ")");
}

/* ARRAY<STRUCT<a NUMERIC(9, 2)>> */
static void
skip_angles (DbaParser *self)
{
  int depth = 0;

  do
    {
      require (self,
               !sees (self, 0, "SELECT FROM")
                   && (dba_token_is_name (peek (self, 0)) || sees (self, 0, "< > >> , (")),
               NULL);
      depth += sees (self, 0, "<") - sees (self, 0, ">") - 2 * sees (self, 0, ">>");
      if (sees (self, 0, "("))
        dba_strict_skip_inert (self, "", NULL);
      else
        self->at += !self->failed;
    }
  while (depth > 0 && !self->failed);
}

void
dba_strict_skip_type (DbaParser *self)
{
  gboolean is_interval = sees (self, 0, "INTERVAL");

  g_free (dba_strict_read_name (self));
  if (sees (self, -1, "ARRAY STRUCT RANGE") && sees (self, 0, "<")
      && self->tokens->dialect->triple_quotes)
    {
      skip_angles (self);
      return;
    }

  /* In T-SQL, type::name (x) is a call. */
  do
    if (sees (self, 0, "("))
      dba_strict_skip_inert (self, has (self, DBA_GRAMMAR_ODBC_ESCAPES) ? "MAX CHAR BYTE" : NULL,
                             NULL);
  while (take (self, "PRECISION VARYING") || (is_interval && take (self, "TO " DBA_TIME_UNITS)));

  if (sees (self, 1, "TIME LOCAL") && take (self, "WITH WITHOUT"))
    {
      take (self, "LOCAL");
      expect (self, "TIME");
      expect (self, "ZONE");
    }
  while (sees (self, 1, "]") && take (self, "["))
    self->at++;
}

/* The columns of OPENJSON and JSON_TABLE: names, types and paths. */
void
dba_strict_read_definitions (DbaParser *self, GPtrArray *names)
{
  expect (self, "(");
  do
    {
      gboolean is_nested = take (self, "NESTED");

      if (!is_nested)
        g_ptr_array_add (names, dba_strict_read_name (self));
      if (!is_nested && !sees (self, 0, "FOR PATH , )"))
        dba_strict_skip_type (self);
      while (take (self, "FOR ORDINALITY PATH AS JSON FORMAT EXISTS NULL ERROR ON EMPTY")
             || (peek (self, 0)->kind == DBA_TOKEN_STRING && ++self->at))
        ;
      if (is_nested && take (self, "COLUMNS"))
        dba_strict_read_definitions (self, names);
    }
  while (take (self, ","));
  expect (self, ")");
}
