#include "sql/dba-strict-private.h"

#include <string.h>

/* A function's arguments, and the clauses within and after its parentheses. */

static const char casts[] = "CAST TRY_CAST SAFE_CAST PARSE TRY_PARSE";

/* In any other, such as percentile_cont, what is ordered is what is returned. */
static const char merely_ordered[] =
    "array_agg array_concat_agg string_agg list listagg group_concat first last any_value "
    "json_arrayagg first_value last_value";

/* Options of JSON functions, LISTAGG and conversions. */
static const char option_words[] =
    "NULL ERROR ABSENT EMPTY ON OVERFLOW TRUNCATE WITH WITHOUT COUNT CONVERSION CONDITIONAL ARRAY "
    "WRAPPER PRETTY";

DbaNode *
dba_strict_add_call (DbaNode *parent, GPtrArray *parts)
{
  DbaNode *call = dba_node_add (parent, DBA_NODE_CALL);

  call->schema = dba_strict_join (parts, parts->len - 1);
  call->name = g_strdup (parts->pdata[parts->len - 1]);
  return call;
}

/* Without consuming x ->, which in DuckDB may also look into a column of JSON. */
static void
find_parameters (DbaParser *self, GPtrArray *names)
{
  DbaParser ahead = *self;

  if (self->tokens->dialect->struct_literals && dba_token_is_name (peek (self, 1))
      && take (self, "LAMBDA"))
    {
      do
        g_ptr_array_add (names, dba_strict_read_name (self));
      while (take (self, ","));
      expect (self, ":");
    }
  else if (dba_tokens_are (self->tokens, dba_tokens_skip (self->tokens, self->at), "->"))
    dba_strict_read_names (&ahead, names);
}

/* A value, which may have a name or be a lambda. */
void
dba_strict_read_argument (DbaParser *self, DbaNode *parent)
{
  g_autoptr (GPtrArray) parameters = g_ptr_array_new_with_free_func (g_free);

  if (dba_token_is_name (peek (self, 0)) && sees (self, 1, ":="))
    self->at += 2;
  else if (dba_token_is_name (peek (self, 0)) && sees (self, 1, "=") && sees (self, 2, ">"))
    self->at += 3;
  else if (has (self, DBA_GRAMMAR_DUAL)
           && (peek (self, 1)->kind == DBA_TOKEN_STRING || sees (self, 2, "VALUE")))
    take (self, "KEY");

  if (has (self, DBA_GRAMMAR_LAMBDAS))
    find_parameters (self, parameters);
  dba_strict_read_expression (self, parent);
  if (parameters->len > 0)
    dba_strict_bind (parent, parameters);
}

static void
read_ordering (DbaParser *self, DbaNode *call)
{
  dba_strict_read_order (self, dba_node_add (call, dba_word_is_any (call->name, merely_ordered)
                                                       ? DBA_NODE_FILTER
                                                       : DBA_NODE_EXPRESSION));
}

/* Returns: whether there was anything. */
static gboolean
read_argument_clause (DbaParser *self, DbaNode *call, DbaNode *argument)
{
  if (take_pair (self, "ORDER", "BY"))
    read_ordering (self, call);
  else if (take (self, "FROM FOR PLACING VALUE FORMAT SEPARATOR LIMIT DEFAULT :")
           || take_pair (self, "HAVING", "MAX MIN"))
    dba_strict_read_value (self, argument);
  else if (take (self, "RETURNING"))
    dba_strict_skip_type (self);
  else if (call->flags & DBA_NODE_GIVES_ROWS && take (self, "COLUMNS"))
    dba_strict_read_definitions (self, call->columns);
  else if (take (self, "AS"))
    g_free (dba_strict_read_name (self));
  else if (sees (self, -1, "TRUNCATE") && peek (self, 0)->kind == DBA_TOKEN_STRING)
    self->at++;
  else
    return take_pair (self, "IGNORE RESPECT", "NULLS") || take (self, option_words);

  return TRUE;
}

/* What comes before the first value: a type, a part of a date, or a word of syntax. */
static void
skip_opening (DbaParser *self, DbaNode *call)
{
  if (dba_word_is_any (call->name, self->grammar->type_first))
    {
      dba_strict_skip_type (self);
      expect (self, ",");
    }
  else if (dba_word_is_any (call->name, "EXTRACT") && peek (self, 0)->kind == DBA_TOKEN_WORD
           && sees (self, 1, "FROM"))
    self->at += 2;
  else if (dba_word_is_any (call->name, "TRIM"))
    {
      if (!sees (self, 1, ") , || . ["))
        take (self, "BOTH LEADING TRAILING");
      take (self, "FROM");
    }
  else
    take (self, "DISTINCT ALL");
}

/* ClickHouse also has CAST (x, 'Type'), even with an alias for x. */
static gboolean
sees_cast (const DbaParser *self, const DbaNode *call)
{
  guint comma = 0;

  if (!dba_word_is_any (call->name, casts) || !has (self, DBA_GRAMMAR_ALIASES_ANYWHERE))
    return dba_word_is_any (call->name, casts);

  comma = dba_tokens_find (self->tokens, self->at, self->tokens->length, ", )");
  return !dba_tokens_are (self->tokens, comma, ",");
}

static void
read_cast (DbaParser *self, DbaNode *argument)
{
  dba_strict_read_value (self, argument);
  expect (self, "AS");
  dba_strict_skip_type (self);
  while (take (self, "FORMAT USING DEFAULT ,"))
    {
      dba_strict_read_value (self, argument);
      while (take (self, "ON CONVERSION ERROR"))
        ;
    }
}

static void
read_arguments (DbaParser *self, DbaNode *call)
{
  if (dba_parser_opens_query (self, self->at)
      && !(dba_word_is_any (call->name, "TRIM") && sees (self, 1, "FROM")))
    {
      dba_strict_read_group (self, call);
      return;
    }

  expect (self, "(");
  if (sees_cast (self, call))
    read_cast (self, dba_node_add (call, DBA_NODE_EXPRESSION));
  else if (dba_word_is_any (call->name, "count count_big") && sees (self, 1, ")")
           && take (self, "*"))
    ;
  else if (!sees (self, 0, ")"))
    {
      skip_opening (self, call);
      do
        {
          DbaNode *argument = dba_node_add (call, DBA_NODE_EXPRESSION);

          if (!sees (self, 0, "ORDER"))
            dba_strict_read_argument (self, argument);
          while (read_argument_clause (self, call, argument))
            ;
        }
      while (take (self, ",") && !sees (self, 0, ")"));
    }
  expect (self, ")");
}

static void
read_frame_bound (DbaParser *self, DbaNode *parent)
{
  if (take_pair (self, "CURRENT", "ROW"))
    return;
  if (!take (self, "UNBOUNDED"))
    dba_strict_read_value (self, parent);
  expect (self, "PRECEDING FOLLOWING");
}

/* What is in the parentheses of a window. */
void
dba_strict_read_window (DbaParser *self, DbaNode *parent)
{
  expect (self, "(");
  if (dba_strict_sees_name (self, 0) && !sees (self, 0, "PARTITION ROWS RANGE GROUPS"))
    self->at++;
  if (take_pair (self, "PARTITION", "BY"))
    dba_strict_read_list (self, parent);
  if (take_pair (self, "ORDER", "BY"))
    dba_strict_read_order (self, parent);

  if (take (self, "ROWS RANGE GROUPS"))
    {
      if (take (self, "BETWEEN"))
        {
          read_frame_bound (self, parent);
          expect (self, "AND");
        }
      read_frame_bound (self, parent);
      while (take (self, "EXCLUDE CURRENT ROW GROUP TIES NO OTHERS"))
        ;
    }
  expect (self, ")");
}

/* Returns: whether there was anything. */
static gboolean
read_suffix (DbaParser *self, DbaNode *call)
{
  if (take_pair (self, "WITHIN", "GROUP"))
    {
      expect (self, "(");
      require (self, take_pair (self, "ORDER", "BY"), NULL);
      read_ordering (self, call);
      expect (self, ")");
    }
  else if (take_pair (self, "FILTER", "("))
    {
      take (self, "WHERE");
      dba_strict_read_expression (self, dba_node_add (call, DBA_NODE_FILTER));
      expect (self, ")");
    }
  else if (take_pair (self, "KEEP", "("))
    {
      require (self,
               take_pair (self, "DENSE_RANK", "FIRST LAST") && take_pair (self, "ORDER", "BY"),
               NULL);
      dba_strict_read_order (self, dba_node_add (call, DBA_NODE_FILTER));
      expect (self, ")");
    }
  else if (sees (self, 1, "(") && take (self, "OVER"))
    dba_strict_read_window (self, dba_node_add (call, DBA_NODE_FILTER));
  else if (take (self, "OVER"))
    g_free (dba_strict_read_name (self));
  else
    return take_pair (self, "IGNORE RESPECT", "NULLS");

  return TRUE;
}

/* After the name. */
void
dba_strict_read_call (DbaParser *self, DbaNode *call)
{
  if (peek (self, -1)->kind == DBA_TOKEN_QUOTED_NAME)
    call->flags |= DBA_NODE_LOOSE;
  self->wide |= dba_word_is_any (call->name, self->grammar->wide_functions);

  read_arguments (self, call);
  if (dba_word_is_any (call->name, "EXISTS"))
    dba_node_wrap (call, 0, DBA_NODE_FILTER);
  if (has (self, DBA_GRAMMAR_PARAMETRIC) && sees (self, 0, "("))
    read_arguments (self, call);
  while (read_suffix (self, call))
    ;
}
