#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* A pivot keeps some columns and adds others, so it is outlined as a function that is joined to
 * its input, after which no column has a known place. */

/* Without a list, the stored values would become the names of columns, which are never masked. */
static void
read_headings (DbaParser *self, DbaNode *filter, GPtrArray *names)
{
  const char *hint = _ ("List the values that become columns, as in IN ('a', 'b').");

  require (self, !dba_parser_opens_query (self, self->at + 1) && take_pair (self, "IN", "("), hint);
  do
    {
      DbaNode *value = dba_node_add (filter, DBA_NODE_EXPRESSION);
      guint start = self->at;
      g_autoptr (GPtrArray) queries = NULL;

      /* In T-SQL and DuckDB a name stands for the text that it spells. */
      if (dba_strict_sees_name (self, 0) && sees (self, 1, ", )") && !sees (self, 0, "ANY"))
        self->at++;
      else
        dba_strict_read_value (self, value);

      queries = dba_node_collect (value, DBA_NODE_QUERY);
      require (self, queries->len == 0 && !sees (self, -1, "ANY"), hint);
      g_ptr_array_add (names, dba_strict_read_alias (self)
                                  ?: dba_tokens_dup_text (self->tokens, start, self->at));
    }
  while (take (self, ","));
  expect (self, ")");
}

/* @suffixes gets their aliases. */
static void
read_aggregates (DbaParser *self, DbaNode *values, GPtrArray *suffixes)
{
  do
    {
      dba_strict_read_value (self, values);
      g_ptr_array_add (suffixes, dba_strict_read_alias (self));
    }
  while (take (self, ","));
}

static void
read_pivot (DbaParser *self, DbaNode *function, DbaNode *filter, GPtrArray *names)
{
  g_autoptr (GPtrArray) suffixes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) headings = g_ptr_array_new_with_free_func (g_free);

  read_aggregates (self, function, suffixes);
  expect (self, "FOR");
  do
    {
      dba_strict_read_operand (self, filter);
      read_headings (self, filter, headings);
    }
  while (dba_strict_sees_name (self, 0));
  if (take_pair (self, "GROUP", "BY"))
    dba_strict_read_list (self, filter);

  require (self, (guint64) headings->len * suffixes->len <= 10000, NULL);
  for (guint i = 0; i < headings->len && !self->failed; i++)
    for (guint j = 0; j < suffixes->len; j++)
      g_ptr_array_add (names, g_strjoin ("_", headings->pdata[i], suffixes->pdata[j], NULL));
}

/* The columns that become rows, each with an optional label. */
static void
read_unpivoted (DbaParser *self, DbaNode *values)
{
  do
    {
      dba_strict_read_value (self, values);
      if (sees (self, 0, "AS") && !dba_token_is_name (peek (self, 1)))
        self->at += 2;
      else
        g_free (dba_strict_read_alias (self));
    }
  while (take (self, ","));
}

static void
read_unpivot (DbaParser *self, DbaNode *function, GPtrArray *names)
{
  dba_strict_read_names (self, names);
  expect (self, "FOR");
  dba_strict_read_names (self, names);
  require (self, take_pair (self, "IN", "("), NULL);
  read_unpivoted (self, function);
  expect (self, ")");
}

/* At the PIVOT or UNPIVOT that follows a source. */
void
dba_strict_read_pivot (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  const DbaNode *input = dba_node_get_child (parent, parent->children->len - 1);
  DbaNode *function = dba_node_add (parent, DBA_NODE_FUNCTION);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  gboolean is_pivot = take (self, "PIVOT");

  function->alias = g_strdup (input->alias ?: input->name);
  take (self, "UNPIVOT");
  take_pair (self, "INCLUDE EXCLUDE", "NULLS");
  expect (self, "(");
  if (is_pivot)
    read_pivot (self, function, dba_node_add (select, DBA_NODE_FILTER), names);
  else
    read_unpivot (self, function, names);
  expect (self, ")");

  if (has (self, DBA_GRAMMAR_NAMES_CALL))
    g_ptr_array_extend_and_steal (function->columns, g_steal_pointer (&names));
  dba_strict_unsettle (parent, dba_strict_read_alias (self));
}

/* DuckDB's PIVOT t ON a IN (1, 2) USING sum (b), and UNPIVOT t ON a, b INTO NAME n VALUE v. */
void
dba_strict_read_pivot_query (DbaParser *self, DbaNode *select)
{
  gboolean is_pivot = take (self, "PIVOT") || !take (self, "UNPIVOT");
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  DbaNode *values = NULL;

  dba_strict_read_sources (self, select);
  dba_strict_unsettle (select, NULL);
  dba_node_add (select, DBA_NODE_STAR)->flags = DBA_NODE_PATH;
  values = dba_node_add (select, DBA_NODE_ITEM);
  values->flags = DBA_NODE_WIDE;

  expect (self, "ON");
  if (is_pivot)
    do
      {
        DbaNode *filter = dba_node_add (select, DBA_NODE_FILTER);

        dba_strict_read_operand (self, filter);
        read_headings (self, filter, names);
      }
    while (take (self, ","));
  else
    read_unpivoted (self, values);

  if (is_pivot && take (self, "USING"))
    read_aggregates (self, values, names);
  else if (!is_pivot && take_pair (self, "INTO", "NAME"))
    {
      dba_strict_read_names (self, names);
      expect (self, "VALUE VALUES");
      do
        dba_strict_read_names (self, names);
      while (take (self, ","));
    }
}
