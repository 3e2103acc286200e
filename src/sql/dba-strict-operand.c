#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* One operand, with what stands before and after it. */

#define MAX_PATH_PARTS 32

static const char constants_everywhere[] =
    "NULL TRUE FALSE DEFAULT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIMESTAMP";

/* Before a string, these make a literal of their type. */
static const char literal_types[] =
    "DATE TIME TIMESTAMP TIMESTAMPTZ DATETIME NUMERIC BIGNUMERIC DECIMAL JSON UUID BLOB";

/* Takes @parts. */
static DbaNode *
add_path (DbaNode *parent, DbaNodeKind kind, GPtrArray *parts)
{
  DbaNode *node = dba_node_add (parent, kind);
  guint n_qualifiers = parts->len - (kind == DBA_NODE_COLUMN);

  node->flags = DBA_NODE_PATH;
  node->table = n_qualifiers > 0 ? g_strdup (parts->pdata[n_qualifiers - 1]) : NULL;
  node->name = kind == DBA_NODE_COLUMN ? g_strdup (parts->pdata[n_qualifiers]) : NULL;
  g_ptr_array_extend_and_steal (node->columns, parts);
  return node;
}

/* @names are a lambda's parameters, whose values come from its neighbours. */
void
dba_strict_bind (DbaNode *body, GPtrArray *names)
{
  g_autoptr (GPtrArray) columns = dba_node_collect (body, DBA_NODE_COLUMN);

  for (guint i = 0; i < columns->len; i++)
    {
      DbaNode *column = columns->pdata[i];

      for (guint j = 0; j < MIN (names->len, MAX_PATH_PARTS); j++)
        if (g_str_equal (names->pdata[j], column->columns->pdata[0]))
          column->flags |= DBA_NODE_OPTIONAL;
    }
}

/* A qualified name gets no TEXT of its own, and so leaves the star's columns in doubt. */
static void
read_exclusion (DbaParser *self, DbaNode *star)
{
  DbaNode *text = dba_node_add (star, DBA_NODE_TEXT);

  text->name = dba_strict_read_name (self);
  while (take (self, "."))
    {
      g_free (dba_strict_read_name (self));
      *text->name = '\0';
    }
}

static void
read_replacement (DbaParser *self, DbaNode *parent)
{
  DbaNode *alias = dba_node_add (parent, DBA_NODE_ALIAS);

  dba_strict_read_value (self, alias);
  expect (self, "AS");
  alias->alias = dba_strict_read_name (self);
}

/* ClickHouse's * APPLY (f) calls f with each column. */
static void
read_application (DbaParser *self, DbaNode *parent)
{
  if (sees (self, 1, "->"))
    dba_strict_read_argument (self, parent);
  else
    dba_node_add (parent, DBA_NODE_CALL)->name = dba_strict_read_name (self);
}

static void
read_option (DbaParser *self, DbaNode *parent, void (*read) (DbaParser *, DbaNode *))
{
  gboolean is_list = take_pair (self, "STRICT", "(") || take (self, "(");

  do
    read (self, parent);
  while (is_list && take (self, ",") && !sees (self, 0, ")"));

  if (is_list)
    expect (self, ")");
}

/* What moves values between columns goes beside the star, so that the item is no plain star. */
static void
read_star_options (DbaParser *self, DbaNode *parent, DbaNode *star)
{
  self->wide = TRUE;
  while (has (self, DBA_GRAMMAR_STAR_OPTIONS))
    if (!dba_parser_opens_query (self, self->at + 1) && !sees (self, 1, "SELECT ALL DISTINCT FROM")
        && take (self, "EXCLUDE EXCEPT"))
      read_option (self, star, read_exclusion);
    else if (take (self, "REPLACE"))
      read_option (self, star, read_replacement);
    else if (take (self, "RENAME"))
      read_option (self, parent, read_replacement);
    else if (take (self, "APPLY"))
      read_option (self, parent, read_application);
    else
      break;
}

/* COLUMNS ('pattern') may be any column, even one that a star leaves out. */
static void
read_columns (DbaParser *self, DbaNode *parent)
{
  GPtrArray *any = NULL;

  expect (self, "(");
  if (!sees (self, 0, "*"))
    {
      any = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_add (any, g_strdup ("*"));
      add_path (parent, DBA_NODE_COLUMN, any);
    }

  do
    dba_strict_read_argument (self, dba_node_add (parent, DBA_NODE_EXPRESSION));
  while (take (self, ","));
  expect (self, ")");
  read_star_options (self, parent, parent);
}

static void
read_column (DbaParser *self, DbaNode *parent, GPtrArray *parts)
{
  gboolean is_constant =
      sees (self, -1, constants_everywhere) || sees (self, -1, self->grammar->constants);
  gboolean tests_null = sees (self, 0, "IS") && sees (self, 1 + sees (self, 1, "NOT"), "NULL");
  DbaNode *column = add_path (tests_null ? dba_node_add (parent, DBA_NODE_FILTER) : parent,
                              DBA_NODE_COLUMN, parts);

  if (is_constant)
    column->flags |= DBA_NODE_OPTIONAL;
  else if (has (self, column->table != NULL ? DBA_GRAMMAR_PATHS_CALL : DBA_GRAMMAR_NAMES_CALL))
    column->function = dba_strict_join (column->columns, column->columns->len);
}

static gboolean
sees_outer_join_mark (const DbaParser *self)
{
  return sees (self, 0, "(") && sees (self, 1, "+") && sees (self, 2, ")");
}

/* DuckDB's name.lower () is lower (name), and its views say main.lower (name). */
static void
read_method (DbaParser *self, DbaNode *parent, GPtrArray *parts)
{
  char *name = g_ptr_array_steal_index (parts, parts->len - 1);
  DbaNode *call = NULL;

  if (g_str_equal (parts->pdata[0], "main"))
    add_path (parent, DBA_NODE_COLUMN, parts)->flags |= DBA_NODE_OPTIONAL;
  else
    add_path (parent, DBA_NODE_COLUMN, parts);

  call = dba_node_add (parent, DBA_NODE_CALL);
  call->name = name;
  dba_strict_read_call (self, call);
}

static void
read_path (DbaParser *self, DbaNode *parent)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);

  do
    g_ptr_array_add (parts, dba_strict_read_name (self));
  while (dba_token_is_name (peek (self, 1)) && take (self, "."));
  require (self, parts->len <= MAX_PATH_PARTS, NULL);

  if (take_pair (self, ".", "*"))
    read_star_options (self, parent, add_path (parent, DBA_NODE_STAR, g_steal_pointer (&parts)));
  else if (!sees (self, 0, "(") || sees_outer_join_mark (self))
    read_column (self, parent, g_steal_pointer (&parts));
  else if (parts->len > 1 && has (self, DBA_GRAMMAR_METHODS))
    read_method (self, parent, g_steal_pointer (&parts));
  else
    dba_strict_read_call (self, dba_strict_add_call (parent, parts));
}

static void
read_case (DbaParser *self, DbaNode *parent)
{
  if (!sees (self, 0, "WHEN"))
    dba_strict_read_expression (self, parent);

  require (self, sees (self, 0, "WHEN"), NULL);
  while (take (self, "WHEN"))
    {
      dba_strict_read_expression (self, dba_node_add (parent, DBA_NODE_CONDITION));
      expect (self, "THEN");
      dba_strict_read_expression (self, parent);
    }

  if (take (self, "ELSE"))
    dba_strict_read_expression (self, parent);
  expect (self, "END");
}

/* Where INTERVAL is not reserved, a column may be called so. */
static gboolean
sees_interval (const DbaParser *self)
{
  DbaTokenKind next = peek (self, 1)->kind;

  if (!sees (self, 0, "INTERVAL"))
    return FALSE;
  if (next == DBA_TOKEN_STRING || next == DBA_TOKEN_NUMBER)
    return TRUE;

  return sees (self, 1, "(") || (sees (self, 1, "-") && !has (self, DBA_GRAMMAR_ALIASES_ANYWHERE))
         || (sees (self, 1, "-") && sees (self, 3, DBA_TIME_UNITS))
         || (dba_strict_sees_name (self, 1) && !sees (self, 2, ", ) FROM"));
}

static void
skip_units (DbaParser *self)
{
  while (take (self, DBA_TIME_UNITS))
    {
      if (sees (self, 0, "("))
        dba_strict_skip_inert (self, "", NULL);
      if (!sees (self, 1, DBA_TIME_UNITS) || !take (self, "TO"))
        break;
    }
}

static void
read_interval (DbaParser *self, DbaNode *parent)
{
  dba_strict_read_value (self, parent);
  skip_units (self);
}

/* [a, b], a[1:2] and [f (x) FOR x IN list IF x > 0] */
static void
read_brackets (DbaParser *self, DbaNode *parent)
{
  DbaNode *list = dba_node_add (parent, DBA_NODE_EXPRESSION);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  do
    if (!sees (self, 0, ": ]"))
      dba_strict_read_expression (self, list);
  while (take (self, ", :"));

  if (take (self, "FOR"))
    {
      do
        g_ptr_array_add (names, dba_strict_read_name (self));
      while (take (self, ","));
      expect (self, "IN");
      dba_strict_read_value (self, parent);
      if (take (self, "IF"))
        dba_strict_read_value (self, list);
      dba_strict_bind (list, names);
    }
  expect (self, "]");
}

/* {'key': value}, where a bare key is a name in a struct but a value in a map. */
static void
read_struct (DbaParser *self, DbaNode *parent)
{
  gboolean is_map = sees (self, -2, "MAP");

  while (!self->failed && !sees (self, 0, "}"))
    {
      if (!is_map && dba_token_is_name (peek (self, 0)) && sees (self, 1, ":"))
        self->at++;
      else
        dba_strict_read_value (self, parent);
      expect (self, ":");
      dba_strict_read_value (self, parent);
      if (!take (self, ","))
        break;
    }
  expect (self, "}");
}

static void
read_escape (DbaParser *self, DbaNode *parent)
{
  require (self, take (self, "FN D T TS GUID") || sees (self, 0, "INTERVAL"),
           _ ("Of ODBC's escapes, use only those for functions, literals and outer joins."));
  dba_strict_read_value (self, parent);
  expect (self, "}");
}

static void
read_literal (DbaParser *self, DbaNode *parent)
{
  const DbaToken *token = peek (self, 0);
  gboolean may_be_slice = *token->start == ':' && self->tokens->dialect->struct_literals;

  require (self,
           token->kind == DBA_TOKEN_STRING || token->kind == DBA_TOKEN_NUMBER
               || token->kind == DBA_TOKEN_VARIABLE
               || (token->kind == DBA_TOKEN_PARAMETER && !may_be_slice),
           NULL);
  if (token->kind == DBA_TOKEN_STRING)
    dba_node_add (parent, DBA_NODE_TEXT)->name = dba_token_dup_name (token, self->tokens->dialect);
  else
    dba_node_add (parent, DBA_NODE_EXPRESSION);
  self->at += !self->failed;
}

/* ARRAY<INT64>[1] and STRUCT<a INT64> (1) */
static void
read_typed (DbaParser *self, DbaNode *parent)
{
  dba_strict_skip_type (self);
  if (take (self, "["))
    read_brackets (self, parent);
  else if (sees (self, 0, "("))
    dba_strict_read_group (self, parent);
  else
    read_literal (self, parent);
}

static void
read_primary (DbaParser *self, DbaNode *parent)
{
  const DbaDialect *dialect = self->tokens->dialect;

  if (peek (self, 1)->kind == DBA_TOKEN_STRING && !has (self, DBA_GRAMMAR_ALIAS_EQUALS))
    take (self, literal_types);

  if (sees (self, 0, "("))
    dba_strict_read_group (self, parent);
  else if (take (self, "[") || (dialect->struct_literals && take_pair (self, "ARRAY", "[")))
    read_brackets (self, parent);
  else if (dialect->struct_literals && (take (self, "{") || take_pair (self, "MAP", "{")))
    read_struct (self, parent);
  else if (has (self, DBA_GRAMMAR_ODBC_ESCAPES) && take (self, "{"))
    read_escape (self, parent);
  else if (take (self, "*"))
    read_star_options (self, parent, add_path (parent, DBA_NODE_STAR, g_ptr_array_new ()));
  else if (take (self, "CASE"))
    read_case (self, parent);
  else if (sees_interval (self) && take (self, "INTERVAL"))
    read_interval (self, parent);
  else if (has (self, DBA_GRAMMAR_STAR_OPTIONS) && sees (self, 1, "(") && take (self, "COLUMNS"))
    read_columns (self, dba_node_add (parent, DBA_NODE_EXPRESSION));
  else if (dialect->triple_quotes && sees (self, 0, "ARRAY STRUCT RANGE") && sees (self, 1, "< ["))
    read_typed (self, parent);
  else if (dba_strict_sees_name (self, 0)
           || (sees (self, 0, has (self, DBA_GRAMMAR_PARAMETRIC) ? "ALL LIKE AND OR" : "ALL LIKE")
               && sees (self, 1, "(")))
    read_path (self, parent);
  else
    read_literal (self, parent);
}

/* What follows a dot after anything but a name. */
static void
read_member (DbaParser *self, DbaNode *parent)
{
  DbaNode *call = NULL;

  if (take (self, "*"))
    read_star_options (self, parent, dba_node_add (parent, DBA_NODE_EXPRESSION));
  else if (!sees (self, 1, "("))
    g_free (dba_strict_read_name (self));
  else if (has (self, DBA_GRAMMAR_METHODS))
    {
      call = dba_node_add (parent, DBA_NODE_CALL);
      call->name = dba_strict_read_name (self);
      dba_strict_read_call (self, call);
    }
  else
    {
      /* Any other XQuery could read a column by its name. */
      require (self,
               has (self, DBA_GRAMMAR_FOR_XML) && dba_token_is (peek (self, 0), "value")
                   && g_str_has_prefix (peek (self, 2)->start, "'.',"),
               NULL);
      self->at += !self->failed;
      dba_strict_skip_inert (self, "", NULL);
    }
}

void
dba_strict_read_operand (DbaParser *self, DbaNode *parent)
{
  while (take (self, "NOT + - ~") || take (self, self->grammar->prefixes)
         || (sees (self, 1, "COLUMNS") && sees (self, 2, "(") && take (self, "*")))
    ;

  read_primary (self, parent);
  for (;;)
    if (take (self, "."))
      read_member (self, parent);
    else if (take (self, "["))
      read_brackets (self, parent);
    else if (!has (self, DBA_GRAMMAR_FOR_XML) && take (self, "::"))
      dba_strict_skip_type (self);
    else if (sees_outer_join_mark (self))
      self->at += 3;
    else if (has (self, DBA_GRAMMAR_DUAL) && sees (self, -1, ")") && sees (self, 0, "DAY YEAR")
             && sees (self, 1, "( TO"))
      skip_units (self); /* (a - b) DAY TO SECOND */
    else if (*peek (self, 0)->start == '.' && dba_strict_touches (self, 0))
      self->at++; /* the .1 of a tuple, which looks like a number */
    else
      break;
}
