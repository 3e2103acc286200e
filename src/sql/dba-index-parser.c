/* Reads one CREATE INDEX. Every token must find a place in a DbaIndexSpec, or all is refused. */

#include "sql/dba-index-spec.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_KEYS 32
#define MAX_PREFIX 3072

typedef struct
{
  const DbaIndexGrammar *grammar;
  const DbaTokens *tokens;
  guint at;
  DbaIndexSpec *spec;
} Parser;

static gboolean
looks_at (Parser *self, const char *words)
{
  return words != NULL && dba_tokens_are (self->tokens, self->at, words);
}

static gboolean
accept (Parser *self, const char *words)
{
  gboolean found = looks_at (self, words);

  self->at += found;
  return found;
}

static gboolean
accept_name (Parser *self, char **name)
{
  const DbaToken *token = dba_tokens_get (self->tokens, self->at);

  if (!dba_token_is_name (token) || token->unterminated)
    return FALSE;

  g_free (*name);
  *name = dba_token_dup_name (token, self->tokens->dialect);
  self->at++;
  return **name != '\0';
}

static gboolean
accept_qualified_name (Parser *self, char **schema, char **name)
{
  if (dba_tokens_are (self->tokens, self->at + 1, ".")
      && !(accept_name (self, schema) && accept (self, ".")))
    return FALSE;

  return accept_name (self, name);
}

static gboolean
skip_qualified_name (Parser *self)
{
  g_autofree char *name = NULL;

  return accept_qualified_name (self, &name, &name);
}

/* Takes the tokens up to @end, if they could stand between parentheses as one value. */
static gboolean
accept_expression (Parser *self, guint end, char **text)
{
  g_autoptr (GString) open = g_string_new (NULL);
  guint start = self->at;

  for (; self->at < end; self->at++)
    {
      const DbaToken *token = dba_tokens_get (self->tokens, self->at);

      if (token->unterminated || token->kind == DBA_TOKEN_PARAMETER
          || token->kind == DBA_TOKEN_VARIABLE || looks_at (self, "SELECT VALUES TABLE")
          || (looks_at (self, ",") && open->len == 0))
        return FALSE;

      if (looks_at (self, "( ["))
        g_string_append_c (open, looks_at (self, "(") ? ')' : ']');
      else if (looks_at (self, ") ]") && open->len > 0 && open->str[open->len - 1] == *token->start)
        g_string_truncate (open, open->len - 1);
      else if (looks_at (self, ") ]"))
        return FALSE;
    }

  *text = dba_tokens_dup_text (self->tokens, start, end);
  return start < end && open->len == 0;
}

static gboolean
parse_prefix (Parser *self, DbaIndexKey *key)
{
  g_autofree char *digits = dba_tokens_dup_text (self->tokens, self->at, self->at + 1);
  guint64 length = 0;

  if (!g_ascii_string_to_unsigned (digits, 10, 1, MAX_PREFIX, &length, NULL))
    return FALSE;

  key->prefix = length;
  self->at++;
  return accept (self, ")");
}

/* SQLite takes any expression; the others a column, a call or something in parentheses. */
static guint
find_value_end (Parser *self, guint end)
{
  guint at = self->at;

  if (self->grammar->qualifies_index)
    return dba_tokens_find (self->tokens, at + 1, end, "COLLATE ASC DESC");
  if (looks_at (self, "(") || self->grammar->has_prefixes)
    return dba_tokens_skip (self->tokens, at);

  at += dba_tokens_are (self->tokens, at + 1, ".") ? 3 : 1;
  return dba_tokens_are (self->tokens, at, "(") ? dba_tokens_skip (self->tokens, at) : self->at + 1;
}

static gboolean
parse_value (Parser *self, guint end, DbaIndexKey *key)
{
  guint value_end = find_value_end (self, end);

  if (value_end > self->at + 1)
    return accept_expression (self, value_end, &key->expression);

  return accept_name (self, &key->column)
         && (!self->grammar->has_prefixes || !accept (self, "(") || parse_prefix (self, key));
}

static gboolean
parse_key (Parser *self, guint end)
{
  DbaIndexKey *key = dba_index_spec_add_key (self->spec);
  gboolean has_classes = self->grammar->has_classes;
  guint traits = 0;

  if (!parse_value (self, end, key))
    return FALSE;

  traits = self->at;
  if (!self->grammar->has_prefixes && accept (self, "COLLATE") && !skip_qualified_name (self))
    return FALSE;
  if (has_classes && self->at < end && !looks_at (self, "ASC DESC NULLS")
      && !skip_qualified_name (self))
    return FALSE;
  if (self->at > traits)
    key->traits = dba_tokens_dup_text (self->tokens, traits, self->at);

  key->descending = looks_at (self, "DESC");
  accept (self, "ASC DESC");
  if (has_classes && accept (self, "NULLS"))
    {
      if (looks_at (self, "FIRST") != key->descending)
        key->nulls = g_strdup (key->descending ? "NULLS LAST" : "NULLS FIRST");
      return accept (self, "FIRST LAST");
    }

  return TRUE;
}

static gboolean
parse_included (Parser *self, guint end)
{
  char *name = NULL;
  gboolean found = accept_name (self, &name);

  g_ptr_array_add (self->spec->included, name);
  return found;
}

/* A storage parameter, such as fillfactor = 70. */
static gboolean
parse_parameter (Parser *self, guint end)
{
  g_autofree char *name = NULL;
  DbaTokenKind kind = dba_tokens_get (self->tokens, self->at + 2)->kind;

  if (!accept_name (self, &name) || !accept (self, "=")
      || (kind != DBA_TOKEN_NUMBER && kind != DBA_TOKEN_WORD && kind != DBA_TOKEN_STRING))
    return FALSE;

  self->at++;
  return TRUE;
}

static gboolean
parse_list (Parser *self, gboolean (*parse_item) (Parser *self, guint end))
{
  guint closing = dba_tokens_skip (self->tokens, self->at) - 1;

  for (guint n = 0; n < MAX_KEYS && accept (self, n == 0 ? "(" : ","); n++)
    {
      guint end = dba_tokens_find (self->tokens, self->at, closing, ",");

      if (self->at >= end || !parse_item (self, end) || self->at != end)
        return FALSE;
      if (end == closing)
        return accept (self, ")");
    }

  return FALSE;
}

static gboolean
parse_method (Parser *self)
{
  const DbaToken *token = dba_tokens_get (self->tokens, self->at + 1);

  if (!accept (self, "USING"))
    return TRUE;
  if (!accept (self, self->grammar->methods))
    return FALSE;

  g_clear_pointer (&self->spec->method, g_free);
  if (!dba_token_is (token, "btree"))
    self->spec->method = g_ascii_strdown (token->start, token->length);
  return TRUE;
}

/* IF NOT EXISTS is dropped: a name that is taken must not pass for an index that was built. */
static gboolean
parse_head (Parser *self)
{
  const DbaIndexGrammar *grammar = self->grammar;
  DbaIndexSpec *spec = self->spec;

  if (!accept (self, "CREATE"))
    return FALSE;
  spec->unique = accept (self, "UNIQUE");
  if (!accept (self, "INDEX"))
    return FALSE;

  accept (self, grammar->online_word);
  if (accept (self, "IF") && !(accept (self, "NOT") && accept (self, "EXISTS")))
    return FALSE;
  if (!looks_at (self, "ON")
      && !(grammar->qualifies_index ? accept_qualified_name (self, &spec->schema, &spec->name)
                                    : accept_name (self, &spec->name)))
    return FALSE;

  return (!grammar->has_prefixes || parse_method (self)) && accept (self, "ON")
         && !(grammar->has_classes && looks_at (self, "ONLY"))
         && accept_qualified_name (self, &spec->schema, &spec->table) && parse_method (self);
}

/* Only the choices that the online clause makes anyway. */
static gboolean
parse_locking (Parser *self)
{
  while (looks_at (self, "ALGORITHM LOCK"))
    {
      const char *choices = looks_at (self, "LOCK") ? "NONE DEFAULT" : "INPLACE DEFAULT";

      self->at++;
      accept (self, "=");
      if (!accept (self, choices))
        return FALSE;
      accept (self, ",");
    }

  return TRUE;
}

static gboolean
parse_storage (Parser *self)
{
  guint start = 0;

  if (accept (self, "INCLUDE") && !parse_list (self, parse_included))
    return FALSE;
  if (!accept (self, "WITH"))
    return TRUE;

  start = self->at + 1;
  if (!parse_list (self, parse_parameter))
    return FALSE;

  self->spec->storage = dba_tokens_dup_text (self->tokens, start, self->at - 1);
  return TRUE;
}

static gboolean
parse_tail (Parser *self)
{
  const DbaIndexGrammar *grammar = self->grammar;

  if ((grammar->has_prefixes && !parse_method (self))
      || (grammar->online_clause != NULL && !parse_locking (self))
      || (grammar->has_classes && !parse_storage (self)))
    return FALSE;
  if (grammar->has_where && accept (self, "WHERE"))
    return accept_expression (self, self->tokens->length, &self->spec->where);

  return self->at == self->tokens->length;
}

static void
refuse (Parser *self, GError **error)
{
  g_autofree char *text = dba_tokens_dup_text (self->tokens, self->at, self->at + 2);
  g_autofree char *place = dba_excerpt (text, DBA_EXCERPT_NAME);

  if (*place == '\0')
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                         _ ("Only a plain CREATE INDEX is allowed here, and this one ends early"));
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
                 _ ("Only a plain CREATE INDEX is allowed here, and “%s” does not fit one"), place);
  dba_error_set_hint (error, _ ("Write CREATE INDEX name ON table (columns). Anything else is for "
                                "the person to run in the editor."));
}

DbaIndexSpec *
dba_index_spec_parse (const DbaIndexGrammar *grammar, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (grammar->dialect, sql, error);
  g_autoptr (DbaIndexSpec) spec = dba_index_spec_new (grammar, NULL, NULL);
  Parser self = { grammar, tokens, 0, spec };

  if (tokens == NULL)
    return NULL;
  if (parse_head (&self) && parse_list (&self, parse_key) && parse_tail (&self))
    return g_steal_pointer (&spec);

  refuse (&self, error);
  return NULL;
}
