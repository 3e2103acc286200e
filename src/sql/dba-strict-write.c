#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* A write is outlined as a SELECT from its tables, whose items are the values that it stores. */

static DbaNode *
read_target (DbaParser *self, DbaNode *select)
{
  DbaNode *table = dba_node_add (select, DBA_NODE_TABLE);

  table->flags = DBA_NODE_TARGET;
  dba_strict_read_table_name (self, table);
  return table;
}

static void
read_assignments (DbaParser *self, DbaNode *select)
{
  expect (self, "SET");
  do
    {
      do
        dba_strict_read_names (self, select->columns);
      while (take (self, "."));
      take (self, "+ - * /");
      expect (self, "=");
      dba_strict_read_value (self, dba_node_add (select, DBA_NODE_ITEM));
    }
  while (take (self, ","));
}

static void
read_insert (DbaParser *self, DbaNode *select)
{
  DbaNode *table = NULL;

  take_pair (self, "OR", "IGNORE REPLACE");
  take (self, "INTO");
  table = read_target (self, select);
  if (take (self, "AS"))
    table->alias = dba_strict_read_name (self);
  take_pair (self, "BY", "NAME POSITION");
  if (sees (self, 0, "(") && !dba_parser_opens_query (self, self->at))
    dba_strict_read_names (self, select->columns);

  if (!take_pair (self, "DEFAULT", "VALUES"))
    dba_strict_read_query (self,
                           dba_node_add (dba_node_add (select, DBA_NODE_ITEM), DBA_NODE_QUERY));
  if (!take_pair (self, "ON", "CONFLICT"))
    return;

  if (sees (self, 0, "("))
    dba_strict_read_names (self, select->columns);
  expect (self, "DO");
  if (take (self, "UPDATE"))
    read_assignments (self, select);
  else
    expect (self, "NOTHING");
}

/* In T-SQL's UPDATE o ... FROM orders o, the target is only an alias of a later source. */
static void
resolve_target (DbaParser *self, DbaNode *select, DbaNode *target)
{
  static const DbaNodeKind kinds[] = { DBA_NODE_TABLE, DBA_NODE_DERIVED, DBA_NODE_FUNCTION,
                                       DBA_NODE_SHARED };

  for (gsize i = 0; target->schema == NULL && i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GPtrArray) sources = dba_node_collect_own (select, kinds[i]);

      for (guint j = 0; j < sources->len; j++)
        {
          DbaNode *source = sources->pdata[j];

          if (source == target || source->alias == NULL
              || g_ascii_strcasecmp (source->alias, target->name) != 0)
            continue;

          require (self, source->kind == DBA_NODE_TABLE,
                   _ ("Write to a table, not to a subquery."));
          source->flags |= DBA_NODE_TARGET;
          g_ptr_array_remove (select->children, target);
          return;
        }
    }
}

static void
read_change (DbaParser *self, DbaNode *select)
{
  gboolean is_update = sees (self, -1, "UPDATE");
  DbaNode *target = NULL;

  dba_strict_read_top (self, select);
  if (!is_update)
    take (self, "FROM");
  target = read_target (self, select);
  dba_strict_read_table_end (self, target, select);
  if (is_update)
    read_assignments (self, select);

  if (take (self, "FROM") || (!is_update && take (self, "USING")))
    dba_strict_read_sources (self, select);
  if (self->tokens->dialect->joins_before_set)
    resolve_target (self, select, target);
}

/* T-SQL writes through a CTE, to whatever that reads. */
static void
check_targets (DbaParser *self, DbaNode *query, DbaNode *select)
{
  g_autoptr (GPtrArray) tables = dba_node_collect_own (select, DBA_NODE_TABLE);

  for (guint i = 0; i < tables->len; i++)
    for (guint j = 0; dba_node_get_child (query, j)->kind == DBA_NODE_CTE; j++)
      {
        const DbaNode *table = tables->pdata[i];

        require (self,
                 !(table->flags & DBA_NODE_TARGET) || table->schema != NULL
                     || g_ascii_strcasecmp (table->name, dba_node_get_child (query, j)->name) != 0,
                 _ ("Write to a table, not to a subquery."));
      }
}

void
dba_strict_read_write (DbaParser *self, DbaNode *query)
{
  DbaNode *select = NULL;

  dba_strict_read_with (self, query);
  select = dba_node_add (query, DBA_NODE_SELECT);
  if (take (self, "INSERT"))
    read_insert (self, select);
  else
    {
      expect (self, "UPDATE DELETE");
      read_change (self, select);
    }

  dba_strict_read_clauses (self, select, FALSE);
  if (take_own (self, "RETURNING"))
    dba_strict_read_items (self, dba_node_add (select, DBA_NODE_FILTER));
  check_targets (self, query, select);
}
