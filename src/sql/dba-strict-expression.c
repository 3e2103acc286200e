#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* Operands with operators between them, and lists of those. */

/* CASE and INTERVAL nest without parentheses. */
#define MAX_DEPTH (3 * DBA_MAX_STATEMENT_DEPTH)

static const char operators_everywhere[] =
    "+ - * / % = < > <= >= <> != || & | ^ AND OR LIKE BETWEEN ESCAPE";

/* The lexer knows only the usual symbols, so another is several tokens that touch. */
static gboolean
take_symbol (DbaParser *self)
{
  const char *start = peek (self, 0)->start;
  int n = 0;

  while (n < 4 && peek (self, n)->kind == DBA_TOKEN_OPERATOR
         && (n == 0 || dba_strict_touches (self, n)))
    n++;

  for (; n > 0; n--)
    {
      const DbaToken *last = peek (self, n - 1);
      DbaToken symbol = { DBA_TOKEN_OPERATOR, start, last->start + last->length - start };

      if (dba_token_is_any (&symbol, operators_everywhere)
          || dba_token_is_any (&symbol, self->grammar->operators ?: ""))
        break;
    }

  self->at += n;
  return n > 0;
}

/* Returns: whether it was one that an operand follows. */
static gboolean
skip_tests (DbaParser *self)
{
  for (;;)
    if (take (self, "IS"))
      {
        take (self, "NOT");
        if (take_pair (self, "DISTINCT", "FROM"))
          return TRUE;
        expect (self, "NULL TRUE FALSE UNKNOWN JSON NAN INFINITE");
      }
    else if (take (self, "COLLATE"))
      do
        self->at += dba_token_is_name (peek (self, 0)) || peek (self, 0)->kind == DBA_TOKEN_STRING;
      while (take (self, "."));
    else if (!take_own (self, "ISNULL NOTNULL") && !take_pair (self, "NOT", "NULL"))
      return FALSE;
}

static gboolean
take_operator (DbaParser *self)
{
  int n = 0;

  if (skip_tests (self) || take_symbol (self))
    return TRUE;
  if (sees (self, 2, "ZONE") && take_pair (self, "AT", "TIME"))
    return take (self, "ZONE");

  n += sees (self, n, "GLOBAL");
  n += sees (self, n, "NOT");
  if (peek (self, n)->kind != DBA_TOKEN_WORD
      || !(sees (self, n, "IN") || sees (self, n, operators_everywhere)
           || sees (self, n, self->grammar->operators)))
    return FALSE;

  self->at += n + 1;
  if (sees (self, -1, "SIMILAR"))
    expect (self, "TO");
  return TRUE;
}

/* A name after IN may be a table as well as a value. */
static void
add_table_for_name (DbaParser *self, DbaNode *parent, guint first)
{
  DbaNode *node = dba_node_get_child (parent, first);
  DbaNode *select = NULL;
  DbaNode *table = NULL;

  while (node != NULL && node->children->len == 1
         && (node->kind == DBA_NODE_EXPRESSION || node->kind == DBA_NODE_ALIAS
             || node->kind == DBA_NODE_FILTER))
    node = node->children->pdata[0];
  if (node == NULL || node->kind != DBA_NODE_COLUMN)
    return;

  select = dba_node_add (dba_node_add (parent, DBA_NODE_QUERY), DBA_NODE_SELECT);
  table = dba_node_add (select, DBA_NODE_TABLE);
  table->schema = g_strdup (node->table);
  table->name = g_strdup (node->name);
  table->flags = DBA_NODE_OPTIONAL;
  node->flags |= DBA_NODE_OPTIONAL;
  dba_node_add (select, DBA_NODE_STAR);
}

/* An expression without an alias. */
void
dba_strict_read_value (DbaParser *self, DbaNode *parent)
{
  require (self, ++self->depth <= MAX_DEPTH, _ ("Nest it less deeply."));
  for (gboolean more = !self->failed; more; more = take_operator (self))
    {
      gboolean may_be_table = has (self, DBA_GRAMMAR_IN_TABLE) && sees (self, -1, "IN");
      guint first = parent->children->len;

      require (self, !may_be_table || peek (self, 0)->kind != DBA_TOKEN_STRING,
               _ ("Put what follows IN in parentheses."));
      dba_strict_read_operand (self, parent);
      if (may_be_table)
        add_table_for_name (self, parent, first);
    }
  self->depth--;
}

void
dba_strict_read_expression (DbaParser *self, DbaNode *parent)
{
  guint first = parent->children->len;

  dba_strict_read_value (self, parent);
  if (has (self, DBA_GRAMMAR_ALIASES_ANYWHERE) && take (self, "AS"))
    dba_node_wrap (parent, first, DBA_NODE_ALIAS)->alias = dba_strict_read_name (self);
}

/* Gives @parent an EXPRESSION for each. A list that is closed may end in a comma. */
void
dba_strict_read_list (DbaParser *self, DbaNode *parent)
{
  do
    dba_strict_read_expression (self, dba_node_add (parent, DBA_NODE_EXPRESSION));
  while (take (self, ",") && !sees (self, 0, ") ]"));
}

/* ClickHouse adds rows with these values, which no item accounts for. */
static void
read_fill (DbaParser *self, DbaNode *parent)
{
  DbaNode *bounds = dba_node_add (parent, DBA_NODE_EXPRESSION);
  g_autoptr (GPtrArray) columns = NULL;
  g_autoptr (GPtrArray) queries = NULL;

  while (take (self, "FROM TO STEP STALENESS"))
    dba_strict_read_value (self, bounds);

  columns = dba_node_collect (bounds, DBA_NODE_COLUMN);
  queries = dba_node_collect (bounds, DBA_NODE_QUERY);
  require (self, columns->len + queries->len == 0, _ ("Give WITH FILL constants only."));
}

/* What follows ORDER BY. */
void
dba_strict_read_order (DbaParser *self, DbaNode *parent)
{
  do
    {
      if (sees (self, 1, "(") || !take (self, "ALL"))
        dba_strict_read_expression (self, parent);
      take (self, "ASC DESC ASCENDING DESCENDING");
      take_pair (self, "NULLS", "FIRST LAST");
      require (self, !skip_tests (self), NULL);
      if (take_pair (self, "WITH", "FILL"))
        read_fill (self, parent);
    }
  while (take (self, ","));
}

/* A pair of parentheses, with a query, a list or nothing in it. */
void
dba_strict_read_group (DbaParser *self, DbaNode *parent)
{
  gboolean is_query = dba_parser_opens_query (self, self->at);

  expect (self, "(");
  if (is_query)
    dba_strict_read_subquery (
        self, dba_node_add (dba_node_add (parent, DBA_NODE_EXPRESSION), DBA_NODE_QUERY));
  else if (!sees (self, 0, ")"))
    dba_strict_read_list (self, parent);
  expect (self, ")");
}
