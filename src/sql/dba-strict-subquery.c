#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>

/* ClickHouse names a column by its expression's text, and older servers first put the value of some
 * subqueries into that text. A column's name is never masked, so those forms are refused. */

static gboolean
gives_one_column (const DbaNode *query)
{
  guint n_columns = 0;

  for (guint i = 0; i < query->children->len; i++)
    {
      const DbaNode *node = query->children->pdata[i];

      if (node->kind == DBA_NODE_QUERY || node->kind == DBA_NODE_SELECT)
        return gives_one_column (node);
      if (node->kind == DBA_NODE_STAR || node->flags & DBA_NODE_WIDE)
        return FALSE;
      n_columns += node->kind == DBA_NODE_ITEM;
    }

  return n_columns == 1;
}

/* After the parenthesis, within an expression. */
void
dba_strict_read_subquery (DbaParser *self, DbaNode *query)
{
  gboolean is_value =
      !sees (self, -2, "IN EXISTS") && !(sees (self, -2, "view") && sees (self, -3, "FROM JOIN"));

  dba_strict_read_query (self, query);
  require (self, !has (self, DBA_GRAMMAR_PARAMETRIC) || !is_value || gives_one_column (query),
           _ ("Give the subquery one column, which may be a tuple: (SELECT (a, b) FROM t)."));
}

static gboolean
is_subquery (const DbaNode *node)
{
  while (node->kind != DBA_NODE_QUERY && node->kind != DBA_NODE_CALL && node->children->len == 1)
    node = node->children->pdata[0];

  return node->kind == DBA_NODE_QUERY;
}

static gboolean
uses_alias (DbaNode *item, GHashTable *names)
{
  g_autoptr (GPtrArray) aliases = dba_node_collect_own (item, DBA_NODE_ALIAS);
  g_autoptr (GPtrArray) columns = dba_node_collect_own (item, DBA_NODE_COLUMN);

  for (guint i = 0; i < columns->len; i++)
    if (g_hash_table_contains (names, ((DbaNode *) columns->pdata[i])->columns->pdata[0]))
      return TRUE;

  return aliases->len > 0 || item->flags & DBA_NODE_WIDE;
}

/* As in SELECT (SELECT ...) AS e, upper (e). An alias from WITH keeps its name. */
void
dba_strict_check_item_names (DbaParser *self, DbaNode *query)
{
  g_autoptr (GPtrArray) aliases = NULL;
  g_autoptr (GPtrArray) items = NULL;
  g_autoptr (GHashTable) names = NULL;
  gboolean names_subquery = FALSE;

  if (self->failed || !has (self, DBA_GRAMMAR_PARAMETRIC))
    return;

  aliases = dba_node_collect_own (query, DBA_NODE_ALIAS);
  names = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < aliases->len; i++)
    {
      DbaNode *alias = aliases->pdata[i];

      g_hash_table_add (names, alias->alias);
      names_subquery = names_subquery
                       || (is_subquery (alias) && !g_ptr_array_find (query->children, alias, NULL));
    }

  items = dba_node_collect_own (query, DBA_NODE_ITEM);
  for (guint i = 0; names_subquery && i < items->len; i++)
    {
      DbaNode *item = items->pdata[i];

      require (self, item->alias != NULL || !uses_alias (item, names),
               _ ("Give an alias to each column that is computed from a subquery's alias."));
    }
}
