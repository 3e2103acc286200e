#include "sql/dba-split.h"

#include "sql/dba-lexer.h"

#include <string.h>

typedef struct
{
  DbaLexer lexer;
  GArray *spans;
  const char *delimiter;
  gsize delimiter_length;

  /* Of the statement being read. */
  const char *first;
  const char *last_end;
  DbaToken previous;
  gboolean in_header; /* after CREATE, until it is clear what is created */
  gboolean has_body;
  gboolean whole_batch; /* only the batch separator ends it */
  guint blocks;
  guint parentheses;
} Splitter;

static void
end_statement (Splitter *self)
{
  if (self->first != NULL)
    {
      DbaSpan span = { self->first - self->lexer.start, self->last_end - self->first };

      g_array_append_val (self->spans, span);
    }

  self->first = NULL;
  self->previous = (DbaToken){ 0 };
  self->in_header = self->has_body = self->whole_batch = FALSE;
  self->blocks = self->parentheses = 0;
}

static gboolean
next_is_any (const Splitter *self, const char *words)
{
  DbaLexer ahead = self->lexer;
  DbaToken token;

  while (dba_lexer_next (&ahead, &token))
    if (token.kind != DBA_TOKEN_SPACE && token.kind != DBA_TOKEN_COMMENT)
      return dba_token_is_any (&token, words);

  return FALSE;
}

/* IF, LOOP, WHILE and REPEAT are not counted: END names them when it closes one. */
static void
follow_body (Splitter *self, const DbaToken *token)
{
  gboolean names_end = !self->lexer.dialect->needs_no_semicolon;

  if (dba_token_is (token, "("))
    self->parentheses++;
  else if (dba_token_is (token, ")") && self->parentheses > 0)
    self->parentheses--;
  else if (self->parentheses > 0 || dba_token_is_any (&self->previous, names_end ? ". END" : "."))
    return;
  else if (dba_token_is_any (token, "BEGIN CASE"))
    self->blocks += !self->lexer.dialect->script_blocks
                    || !next_is_any (self, "; TRAN TRANSACTION DISTRIBUTED");
  else if (dba_token_is (token, "END") && self->blocks > 0
           && !(names_end && next_is_any (self, "IF LOOP WHILE REPEAT FOR =")))
    self->blocks--;
}

/* A T-SQL variable lives as long as its batch, and so does the body of a routine. */
static void
follow_batch (Splitter *self, const DbaToken *token)
{
  const DbaDialect *dialect = self->lexer.dialect;
  gboolean is_first = self->first == NULL;

  if (dialect->batch_separator == NULL)
    return;

  if (self->in_header)
    self->whole_batch |=
        dba_token_is_any (token, "TRIGGER FUNCTION PROCEDURE PROC PACKAGE BODY")
        && dba_token_is_any (&self->previous,
                             "CREATE ALTER REPLACE EDITIONABLE NONEDITIONABLE TYPE");
  else if (dialect->slash_ends_blocks)
    self->whole_batch |= is_first && dba_token_is_any (token, "DECLARE BEGIN <<");
  else
    self->whole_batch |=
        dba_token_is (token, "DECLARE")
        || (dba_token_is (token, "ALTER") && next_is_any (self, "TRIGGER FUNCTION PROCEDURE PROC"));
}

static gboolean
is_batch_separator (const Splitter *self, const DbaToken *token)
{
  const char *before = token->start;
  const char *after = token->start + token->length;

  if (!dba_token_is_any (token, self->lexer.dialect->batch_separator ?: ""))
    return FALSE;

  while (before > self->lexer.start && (before[-1] == ' ' || before[-1] == '\t'))
    before--;
  while (after < self->lexer.end && *after != '\n' && g_ascii_isspace (*after))
    after++;

  return (before == self->lexer.start || before[-1] == '\n')
         && (after == self->lexer.end || *after == '\n');
}

static void
follow (Splitter *self, const DbaToken *token)
{
  follow_batch (self, token);
  if (self->first == NULL)
    {
      self->first = token->start;
      self->in_header = dba_token_is (token, "CREATE");
      self->has_body = dba_token_is (token, "BEGIN") && next_is_any (self, "NOT");
    }
  else if (self->in_header)
    {
      self->has_body = dba_token_is_any (token, "TRIGGER FUNCTION PROCEDURE EVENT RULE");
      self->in_header = !self->has_body && !dba_token_is_any (token, "TABLE VIEW INDEX AS ON");
    }

  if (self->has_body || self->lexer.dialect->script_blocks)
    follow_body (self, token);

  self->previous = *token;
  self->last_end = token->start + token->length;
}

/* Consoles and shells need no semicolon before GET /orders or db.orders on a line of its own. */
static gboolean
opens_statement (const Splitter *self, const DbaToken *token)
{
  const DbaDialect *dialect = self->lexer.dialect;

  if (self->first == NULL || dba_dialect_is_sql (dialect)
      || memchr (self->last_end, '\n', token->start - self->last_end) == NULL)
    return FALSE;
  if (dialect->request_lines)
    return dba_token_is_any (token, DBA_REQUEST_METHODS);

  return dba_token_is_any (token, dialect->shell_object ?: "") && next_is_any (self, ". [");
}

static gboolean
read_delimiter_command (Splitter *self, const DbaToken *token)
{
  const char *at = self->lexer.at;

  if (self->first != NULL || !self->lexer.dialect->delimiter_command
      || !dba_token_is (token, "DELIMITER"))
    return FALSE;

  while (at < self->lexer.end && (*at == ' ' || *at == '\t'))
    at++;
  if (at == self->lexer.end || g_ascii_isspace (*at))
    return FALSE;

  self->delimiter = at;
  while (at < self->lexer.end && !g_ascii_isspace (*at))
    at++;
  self->delimiter_length = at - self->delimiter;
  self->lexer.at = at;
  return TRUE;
}

/* A chosen delimiter may start inside a token, as in END$$, or span several, as // does. */
static const char *
find_delimiter (const Splitter *self, const DbaToken *token)
{
  gsize reach = token->length + self->delimiter_length - 1;

  if (token->kind == DBA_TOKEN_STRING || token->kind == DBA_TOKEN_QUOTED_NAME
      || token->kind == DBA_TOKEN_EXECUTABLE_COMMENT)
    return NULL;
  if (self->delimiter_length == 1 && *self->delimiter == ';')
    return dba_token_is (token, ";") && self->blocks + self->parentheses == 0 && !self->whole_batch
               ? token->start
               : NULL;

  return memmem (token->start, MIN (reach, (gsize) (self->lexer.end - token->start)),
                 self->delimiter, self->delimiter_length);
}

GArray *
dba_sql_split (const DbaDialect *dialect, const char *script, gssize length)
{
  Splitter self = { .delimiter = ";", .delimiter_length = 1 };
  DbaToken token;

  self.spans = g_array_new (FALSE, FALSE, sizeof (DbaSpan));
  dba_lexer_init (&self.lexer, dialect, script, length);
  if (self.lexer.end - script >= 3 && memcmp (script, "\xEF\xBB\xBF", 3) == 0)
    self.lexer.at += 3;

  while (dba_lexer_next (&self.lexer, &token))
    {
      const char *delimiter = NULL;

      if (token.kind == DBA_TOKEN_SPACE || token.kind == DBA_TOKEN_COMMENT
          || read_delimiter_command (&self, &token))
        continue;
      if (is_batch_separator (&self, &token))
        {
          end_statement (&self);
          continue;
        }

      if (opens_statement (&self, &token))
        end_statement (&self);

      delimiter = find_delimiter (&self, &token);
      if (delimiter != NULL)
        token.length = delimiter - token.start;
      if (token.length > 0)
        follow (&self, &token);
      if (delimiter != NULL)
        {
          end_statement (&self);
          self.lexer.at = delimiter + self.delimiter_length;
        }
    }

  end_statement (&self);
  return self.spans;
}
