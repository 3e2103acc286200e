/* Strict on purpose: the server reads a"b" as b, and decides by context what a slash begins, so
 * nothing passes that the two could read differently. */

#include "engines/influxdb/dba-influxql-parser.h"

#include "base/dba-error.h"
#include "db/dba-analyzer.h"

#include <glib/gi18n.h>

#define OPERATORS "+ - * / % & | ^ = != <> < <= > >= AND OR"
#define CLAUSES "SELECT FROM WHERE GROUP ORDER BY LIMIT OFFSET SLIMIT SOFFSET AS AND OR ON WITH"
#define SQL_WORDS "JOIN LEFT INNER HAVING UNION IN LIKE BETWEEN NOT IS CASE WHEN"

typedef struct
{
  const DbaTokens *tokens;
  guint at;
  DbaInfluxSelect *select;
  GError **error;
} Parser;

static gboolean parse_expression (Parser *self, DbaInfluxItem *item, gboolean is_named);
static DbaInfluxSelect *parse_select (Parser *self);

static void
item_free (DbaInfluxItem *self)
{
  g_free (self->name);
  g_ptr_array_unref (self->fields);
  g_free (self);
}

static void
source_free (DbaInfluxSource *self)
{
  g_free (self->database);
  g_free (self->policy);
  g_free (self->name);
  g_free (self->pattern);
  g_clear_pointer (&self->select, dba_influx_select_free);
  g_ptr_array_unref (self->tables);
  g_free (self);
}

static DbaInfluxSelect *
select_new (void)
{
  DbaInfluxSelect *self = g_new (DbaInfluxSelect, 1);

  self->items = g_ptr_array_new_with_free_func ((GDestroyNotify) item_free);
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) source_free);
  self->mentions = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
dba_influx_select_free (DbaInfluxSelect *self)
{
  g_ptr_array_unref (self->items);
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->mentions);
  g_free (self);
}

static DbaInfluxItem *
add_item (Parser *self)
{
  DbaInfluxItem *item = g_new0 (DbaInfluxItem, 1);

  item->name = g_strdup ("");
  item->fields = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->select->items, item);
  return item;
}

static DbaInfluxSource *
add_source (Parser *self)
{
  DbaInfluxSource *source = g_new0 (DbaInfluxSource, 1);

  source->tables = g_ptr_array_new ();
  g_ptr_array_add (self->select->sources, source);
  return source;
}

static const DbaToken *
peek (Parser *self)
{
  return dba_tokens_get (self->tokens, self->at);
}

static gboolean
take (Parser *self, const char *words)
{
  gboolean is_there = dba_token_is_any (peek (self), words);

  self->at += is_there;
  return is_there;
}

static gboolean
fail (Parser *self)
{
  const DbaToken *token = peek (self);
  g_autofree char *text = g_utf8_make_valid (token->start, MIN (token->length, 40));

  if (token->length == 0)
    {
      g_set_error_literal (self->error, DBA_ERROR, DBA_ERROR_QUERY,
                           _ ("The statement has a syntax error: it ends too early"));
      return FALSE;
    }

  g_set_error (self->error, DBA_ERROR, DBA_ERROR_QUERY,
               _ ("The statement has a syntax error at “%s”"), text);
  dba_error_set_details (self->error, NULL,
                         g_utf8_pointer_to_offset (self->tokens->sql, token->start) + 1);
  if (dba_token_is_any (token, SQL_WORDS))
    dba_error_set_hint (self->error,
                        _ ("InfluxQL has no JOIN, UNION, HAVING, CASE, NOT, IS, IN, BETWEEN or "
                           "LIKE. Use OR, =~ /pattern/ or a subquery in FROM."));
  return FALSE;
}

static gboolean
expect (Parser *self, const char *words)
{
  return take (self, words) || fail (self);
}

static gboolean
is_string (const DbaToken *token, char quote)
{
  return token->kind == DBA_TOKEN_STRING && *token->start == quote && !token->unterminated;
}

static char *
take_pattern (Parser *self)
{
  const DbaToken *token = peek (self);

  if (!is_string (token, '/'))
    return NULL;

  self->at++;
  return g_strndup (token->start, token->length);
}

static gboolean
skip_pattern (Parser *self)
{
  g_autofree char *pattern = take_pattern (self);

  return pattern != NULL;
}

static char *
take_name (Parser *self)
{
  const DbaToken *token = peek (self);

  if (!dba_token_is_name (token) || token->unterminated || dba_token_is_any (token, CLAUSES))
    return NULL;

  self->at++;
  return dba_token_dup_name (token, self->tokens->dialect);
}

/* The server joins the names of a calculation's parts. */
static void
extend_name (DbaInfluxItem *item, const char *part)
{
  g_autofree char *before = item->name;

  item->name = *before != '\0' ? g_strjoin ("_", before, part, NULL) : g_strdup (part);
}

/* top() and bottom() give each tag among their arguments a column of its own. */
static gboolean
parse_call (Parser *self, DbaInfluxItem *item, const char *function)
{
  gboolean adds_tags = g_str_equal (function, "top") || g_str_equal (function, "bottom");

  if (take (self, ")"))
    return TRUE;
  if (!parse_expression (self, item, FALSE))
    return FALSE;

  while (take (self, ","))
    if (!parse_expression (self, item != NULL && adds_tags ? add_item (self) : item, adds_tags))
      return FALSE;

  return expect (self, ")");
}

static gboolean
parse_cast (Parser *self)
{
  return !take (self, "::") || expect (self, "field tag float integer unsigned string boolean");
}

static gboolean
parse_reference (Parser *self, DbaInfluxItem *item, gboolean is_named)
{
  g_autofree char *name = take_name (self);
  g_autofree char *function = g_ascii_strdown (name ?: "", -1);

  if (name == NULL)
    return fail (self);

  if (item != NULL && is_named)
    extend_name (item, dba_token_is (peek (self), "(") ? function : name);
  if (take (self, "("))
    return parse_call (self, item, function);

  g_ptr_array_add (self->select->mentions, g_strdup (name));
  if (item != NULL)
    g_ptr_array_add (item->fields, g_steal_pointer (&name));
  return parse_cast (self);
}

/* The unit of a duration touches its number. */
static gboolean
take_literal (Parser *self)
{
  const DbaToken *token = peek (self);

  if (token->kind != DBA_TOKEN_NUMBER && token->kind != DBA_TOKEN_PARAMETER
      && !is_string (token, '\'') && !dba_token_is_any (token, "TRUE FALSE"))
    return FALSE;

  self->at++;
  self->at += token->kind == DBA_TOKEN_NUMBER && peek (self)->kind == DBA_TOKEN_WORD
              && peek (self)->start == token->start + token->length;
  return TRUE;
}

/* @item is NULL where the values go nowhere. */
static gboolean
parse_operand (Parser *self, DbaInfluxItem *item, gboolean is_named)
{
  while (take (self, "+ -"))
    continue;

  if (take (self, "("))
    return parse_expression (self, item, is_named) && expect (self, ")");
  if (take_literal (self))
    return TRUE;
  if (take (self, "*") || skip_pattern (self))
    {
      if (item != NULL)
        item->is_wildcard = TRUE;
      return parse_cast (self);
    }
  if (dba_token_is (peek (self), "DISTINCT")
      && dba_token_is_name (dba_tokens_get (self->tokens, self->at + 1)))
    {
      self->at++;
      if (item != NULL && is_named)
        extend_name (item, "distinct");
      return parse_reference (self, item, FALSE);
    }

  return parse_reference (self, item, is_named);
}

static gboolean
take_match (Parser *self)
{
  if (!dba_token_is_any (peek (self), "= !") || !dba_tokens_are (self->tokens, self->at + 1, "~"))
    return FALSE;

  self->at += 2;
  return TRUE;
}

static gboolean
parse_expression (Parser *self, DbaInfluxItem *item, gboolean is_named)
{
  do
    if (!parse_operand (self, item, is_named))
      return FALSE;
  while (take_match (self) || take (self, OPERATORS));

  return TRUE;
}

static gboolean
parse_item (Parser *self)
{
  DbaInfluxItem *item = add_item (self);
  gboolean counts = dba_token_is (peek (self), "count");
  guint call_end = dba_tokens_skip (self->tokens, self->at + 1);

  if (!parse_expression (self, item, TRUE))
    return FALSE;

  item->only_counts =
      counts && self->at == call_end && dba_tokens_are (self->tokens, call_end - 1, ")");
  if (!take (self, "AS"))
    return TRUE;

  g_free (item->name);
  return (item->name = take_name (self)) != NULL || fail (self);
}

/* [[database.]policy.]measurement, where the policy may be empty. */
static gboolean
parse_measurement (Parser *self, DbaInfluxSource *source, guint max_dots)
{
  for (guint n_dots = 0;; n_dots++)
    {
      if ((source->pattern = take_pattern (self)) != NULL)
        return TRUE;
      if ((source->name = take_name (self)) == NULL
          && (n_dots != 1 || !dba_token_is (peek (self), ".")))
        return fail (self);
      if (n_dots == max_dots || !take (self, "."))
        return TRUE;

      source->database = g_steal_pointer (&source->policy);
      source->policy = g_steal_pointer (&source->name);
    }
}

static gboolean
parse_source (Parser *self)
{
  DbaInfluxSource *source = add_source (self);

  if (!take (self, "("))
    return parse_measurement (self, source, 2);

  return (source->select = parse_select (self)) != NULL && expect (self, ")");
}

static gboolean
parse_condition (Parser *self)
{
  return parse_expression (self, NULL, FALSE);
}

static gboolean
parse_list (Parser *self, gboolean (*parse) (Parser *self))
{
  do
    if (!parse (self))
      return FALSE;
  while (take (self, ","));

  return TRUE;
}

/* fill() and tz() */
static gboolean
parse_setting (Parser *self, const char *name)
{
  return !take (self, name)
         || (expect (self, "(")
             && (take (self, "null none previous linear") || parse_condition (self))
             && expect (self, ")"));
}

static gboolean
parse_clauses (Parser *self)
{
  if ((take (self, "WHERE") && !parse_condition (self))
      || (take (self, "GROUP") && !(expect (self, "BY") && parse_list (self, parse_condition)))
      || !parse_setting (self, "fill") || (take (self, "ORDER") && !expect (self, "BY")))
    return FALSE;

  if (dba_tokens_are (self->tokens, self->at - 1, "BY") && !take (self, "ASC DESC"))
    {
      g_free (take_name (self));
      take (self, "ASC DESC");
    }
  while (take (self, "LIMIT OFFSET SLIMIT SOFFSET"))
    if (!take_literal (self))
      return fail (self);

  return parse_setting (self, "tz");
}

static DbaInfluxSelect *
parse_select (Parser *self)
{
  g_autoptr (DbaInfluxSelect) select = select_new ();
  DbaInfluxSelect *outer = self->select;
  gboolean is_parsed = FALSE;

  self->select = select;
  is_parsed = expect (self, "SELECT") && parse_list (self, parse_item) && expect (self, "FROM")
              && parse_list (self, parse_source) && parse_clauses (self);
  self->select = outer;

  return is_parsed ? g_steal_pointer (&select) : NULL;
}

static gboolean
take_pair (Parser *self, const char *first, const char *second)
{
  if (!dba_token_is_any (peek (self), first)
      || !dba_tokens_are (self->tokens, self->at + 1, second))
    return FALSE;

  self->at += 2;
  return TRUE;
}

static DbaInfluxVerb
take_subject (Parser *self)
{
  if (dba_tokens_find (self->tokens, 0, self->tokens->length, "CARDINALITY") < self->tokens->length)
    return DBA_INFLUX_SHOW_OTHER;
  if (take (self, "MEASUREMENTS") || take_pair (self, "FIELD TAG", "KEYS"))
    return DBA_INFLUX_SHOW_KEYS;
  if (take_pair (self, "TAG", "VALUES"))
    return DBA_INFLUX_SHOW_TAGS;
  if (take_pair (self, "RETENTION", "POLICIES"))
    return DBA_INFLUX_SHOW_POLICIES;

  return take (self, "SERIES") ? DBA_INFLUX_SHOW_SERIES : DBA_INFLUX_SHOW_OTHER;
}

/* Some of these ignore a database before a measurement, so only ON may name one. */
static gboolean
parse_shown (Parser *self)
{
  return parse_measurement (self, add_source (self), 0);
}

static gboolean
parse_keys (Parser *self, DbaInfluxVerb *verb)
{
  if (take (self, "IN"))
    return expect (self, "(") && parse_list (self, parse_condition) && expect (self, ")");
  if (!dba_tokens_are (self->tokens, self->at + 1, "~") && take (self, "="))
    return parse_reference (self, NULL, FALSE);

  *verb = DBA_INFLUX_SHOW_SERIES;
  return (take_match (self) || expect (self, "!= <>")) && parse_operand (self, NULL, FALSE);
}

static gboolean
parse_show (Parser *self, DbaInfluxVerb *verb)
{
  g_autofree char *database = NULL;

  if ((*verb = take_subject (self)) == DBA_INFLUX_SHOW_OTHER)
    {
      while (peek (self)->length > 0 && !is_string (peek (self), '/'))
        self->at++;
      return TRUE;
    }

  if ((take (self, "ON") && (database = take_name (self)) == NULL && !fail (self))
      || (take (self, "FROM") && !parse_list (self, parse_shown))
      || (take_pair (self, "WITH", "MEASUREMENT")
          && !((take_match (self) || expect (self, "=")) && parse_shown (self)))
      || (take_pair (self, "WITH", "KEY") && !parse_keys (self, verb)))
    return FALSE;

  if (self->select->sources->len == 0)
    add_source (self)->pattern = g_strdup ("/.*/");
  for (guint i = 0; i < self->select->sources->len; i++)
    ((DbaInfluxSource *) self->select->sources->pdata[i])->database = g_strdup (database);

  return parse_clauses (self);
}

/* To the server, two backslashes before a slash do not end a pattern. */
static gboolean
check_tokens (const DbaTokens *tokens, GError **error)
{
  for (guint i = 0; i < tokens->length; i++)
    {
      const DbaToken *token = dba_tokens_get (tokens, i);

      if (dba_token_is (token, "INTO"))
        return dba_analysis_refuse (error, _ ("Leave INTO out, to see the rows."),
                                    _ ("SELECT INTO writes to a measurement"));
      if (is_string (token, '/') && g_strstr_len (token->start, token->length, "\\\\/") != NULL)
        return dba_analysis_refuse (error, _ ("Write the backslash as \\x5c."),
                                    _ ("Where this pattern ends is not certain"));
    }

  return TRUE;
}

DbaInfluxSelect *
dba_influxql_parse (const DbaTokens *tokens, DbaInfluxVerb *verb, GError **error)
{
  Parser self = { tokens, .error = error };
  g_autoptr (DbaInfluxSelect) select = NULL;

  if (!check_tokens (tokens, error))
    return NULL;

  if (take (&self, "SHOW"))
    {
      self.select = select = select_new ();
      if (!parse_show (&self, verb))
        return NULL;
    }
  else
    {
      *verb = take_pair (&self, "EXPLAIN", "ANALYZE") || take (&self, "EXPLAIN")
                  ? DBA_INFLUX_EXPLAIN
                  : DBA_INFLUX_SELECT;
      if ((select = parse_select (&self)) == NULL)
        return NULL;
    }

  return self.at == tokens->length || fail (&self) ? g_steal_pointer (&select) : NULL;
}
