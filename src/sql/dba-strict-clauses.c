#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* The clauses that choose and order rows, and give no values. */

void
dba_strict_read_top (DbaParser *self, DbaNode *select)
{
  if (!has (self, DBA_GRAMMAR_TOP)
      || !(sees (self, 1, "(") || peek (self, 1)->kind == DBA_TOKEN_NUMBER) || !take (self, "TOP"))
    return;

  if (sees (self, 0, "("))
    dba_strict_read_group (self, dba_node_add (select, DBA_NODE_FILTER));
  else
    self->at++;
  take (self, "PERCENT");
  take_pair (self, "WITH", "TIES");
}

/* After the word: 10%, 1/10 OFFSET 1/2, or SYSTEM (10 PERCENT) REPEATABLE (1). */
void
dba_strict_read_sample (DbaParser *self)
{
  for (;;)
    if (sees (self, 0, "("))
      dba_strict_skip_inert (self, "PERCENT ROWS SYSTEM BERNOULLI RESERVOIR", NULL);
    else if (peek (self, 0)->kind == DBA_TOKEN_NUMBER)
      self->at++;
    else if (!take (self, "% / PERCENT ROWS OFFSET")
             && !(sees (self, 1, "(")
                  && take (self, "SYSTEM BERNOULLI RESERVOIR REPEATABLE BLOCK SEED")))
      break;
}

static void
let_name_items (DbaNode *clause)
{
  g_autoptr (GPtrArray) columns = dba_node_collect_own (clause, DBA_NODE_COLUMN);

  for (guint i = 0; i < columns->len; i++)
    ((DbaNode *) columns->pdata[i])->flags |= DBA_NODE_ORDERS;
}

static void
read_groups (DbaParser *self, DbaNode *filter)
{
  if (sees (self, 1, "(") || !take (self, "ALL"))
    do
      {
        take_pair (self, "GROUPING", "SETS");
        dba_strict_read_expression (self, filter);
      }
    while (take (self, ",") && !at_end (self) && !sees (self, 0, "ORDER HAVING LIMIT )"));

  while (take_pair (self, "WITH", "ROLLUP CUBE TOTALS"))
    ;

  /* Before version 23, Oracle would take an alias here for a function. */
  if (!has (self, DBA_GRAMMAR_DUAL))
    let_name_items (filter);
}

static void
read_ordering (DbaParser *self, DbaNode *filter)
{
  take (self, "SIBLINGS");
  expect (self, "BY");
  dba_strict_read_order (self, filter);
  let_name_items (filter);
}

/* After LIMIT, OFFSET or FETCH. */
static void
read_limit (DbaParser *self, DbaNode *filter)
{
  if (sees (self, -1, "FETCH"))
    expect (self, "FIRST NEXT");

  if (peek (self, 0)->kind == DBA_TOKEN_NUMBER && sees (self, 1, "%")
      && peek (self, 2)->kind != DBA_TOKEN_NUMBER)
    self->at += 2;
  else if (!sees (self, 0, "ROW ROWS") && !take (self, "ALL"))
    dba_strict_read_list (self, filter);

  while (take (self, "PERCENT ROW ROWS ONLY") || take_pair (self, "WITH", "TIES"))
    ;
  if (take (self, "BY"))
    dba_strict_read_list (self, filter);
}

static void
read_windows (DbaParser *self, DbaNode *filter)
{
  do
    {
      g_free (dba_strict_read_name (self));
      expect (self, "AS");
      dba_strict_read_window (self, filter);
    }
  while (take (self, ","));
}

/* A hierarchy is built before WHERE applies, so a row may tell of others that it would drop. */
static void
drop_pins (DbaNode *select)
{
  for (guint i = select->children->len; i-- > 0;)
    if (dba_node_get_child (select, i)->kind == DBA_NODE_PIN)
      g_ptr_array_remove_index (select->children, i);
}

static void
read_where (DbaParser *self, DbaNode *select, DbaNode *filter)
{
  guint start = self->at;

  dba_strict_read_expression (self, filter);
  if (select->kind == DBA_NODE_SELECT)
    dba_parser_find_pins (self, start, self->at, select);
}

/* Returns: whether there was one. */
static gboolean
read_clause (DbaParser *self, DbaNode *select, DbaNode *filter, gboolean orders)
{
  if (take (self, "WHERE"))
    read_where (self, select, filter);
  else if (take (self, "HAVING") || take_own (self, "PREWHERE QUALIFY"))
    dba_strict_read_expression (self, filter);
  else if (take_pair (self, "GROUP", "BY"))
    read_groups (self, filter);
  else if (sees_own (self, "START CONNECT") && take_pair (self, "START CONNECT", "WITH BY"))
    {
      take (self, "NOCYCLE");
      dba_strict_read_expression (self, filter);
      drop_pins (select);
    }
  else if (take (self, "WINDOW"))
    read_windows (self, filter);
  else if (take_pair (self, "USING", "SAMPLE"))
    dba_strict_read_sample (self);
  else if (orders && take (self, "ORDER"))
    read_ordering (self, filter);
  else if (orders && (take (self, "OFFSET") || take_own (self, "LIMIT FETCH")))
    read_limit (self, filter);
  else if (take_own (self, "OPTION"))
    dba_strict_skip_inert (self, self->grammar->query_hints, _ ("Leave out this query hint."));
  else if (sees_own (self, "SETTINGS FORMAT"))
    require (self, FALSE, _ ("Leave out SETTINGS and FORMAT. The connection chooses both."));
  else
    return FALSE;

  return TRUE;
}

/* Without @orders, it stops at ORDER BY and limits, which are then the whole query's. */
void
dba_strict_read_clauses (DbaParser *self, DbaNode *select, gboolean orders)
{
  g_autoptr (DbaNode) filter = dba_node_new (DBA_NODE_FILTER);

  while (read_clause (self, select, dba_node_add (filter, DBA_NODE_EXPRESSION), orders))
    ;

  if (filter->children->len > 1)
    g_ptr_array_add (select->children, g_steal_pointer (&filter));
}
