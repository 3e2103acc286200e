#include "sql/dba-strict-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* WITH, the select list, and the arms of a query. */

/* T-SQL's total = a + b, and DuckDB's total: a + b. */
static char *
read_leading_alias (DbaParser *self)
{
  const DbaToken *token = peek (self, 0);
  gboolean is_name = dba_strict_sees_name (self, 0);

  if (!(has (self, DBA_GRAMMAR_ALIAS_EQUALS) && (is_name || *token->start == '\'')
        && sees (self, 1, "="))
      && !(self->tokens->dialect->struct_literals && is_name && sees (self, 1, ":")))
    return NULL;

  self->at += 2;
  return dba_token_dup_name (token, self->tokens->dialect);
}

/* Older ClickHouse finds an expression's value by its text, even in a column of that name. */
static gboolean
looks_like_call (const char *alias)
{
  const char *open = strchr (alias, '(');

  return open != NULL && open > alias && open[-1] != ' ';
}

static void
name_item (DbaParser *self, DbaNode *item, char *alias)
{
  item->alias = alias;
  if (!has (self, DBA_GRAMMAR_ALIASES_ANYWHERE))
    return;

  require (self, !has (self, DBA_GRAMMAR_PARAMETRIC) || !looks_like_call (alias),
           _ ("Choose an alias that does not look like a call."));
  dba_node_wrap (item, 0, DBA_NODE_ALIAS)->alias = g_strdup (alias);
}

static void
read_item (DbaParser *self, DbaNode *select)
{
  DbaNode *item = dba_node_add (select, DBA_NODE_ITEM);
  char *alias = read_leading_alias (self);
  gboolean was_wide = self->wide;
  guint start = self->at;
  guint length = 0;
  DbaNode *only = NULL;

  self->wide = FALSE;
  dba_strict_read_value (self, item);
  length = self->at - start;
  only = item->children->len == 1 ? item->children->pdata[0] : NULL;
  item->flags = self->wide ? DBA_NODE_WIDE : 0;
  self->wide = was_wide;

  alias = alias ?: dba_strict_read_alias (self);
  if (alias != NULL)
    name_item (self, item, alias);
  else if (only != NULL && only->kind == DBA_NODE_COLUMN && length == 2 * only->columns->len - 1
           && !(only->flags & DBA_NODE_OPTIONAL))
    item->alias = g_strdup (only->name);
  else if (only != NULL && only->kind == DBA_NODE_STAR
           && (length == 2 * only->columns->len + 1
               || (only->children->len > 0 && sees (self, -1, ")"))
               || dba_tokens_are (self->tokens, start + length - 2, "EXCLUDE EXCEPT")))
    {
      select->children->pdata[select->children->len - 1] =
          g_ptr_array_steal_index (item->children, 0);
      dba_node_free (item);
    }
}

void
dba_strict_read_items (DbaParser *self, DbaNode *select)
{
  do
    read_item (self, select);
  while (take (self, ",") && !at_end (self) && !sees (self, 0, "FROM )"));
}

static void
read_select_list (DbaParser *self, DbaNode *select)
{
  if (take_pair (self, "DISTINCT", "ON"))
    dba_strict_read_group (self, dba_node_add (select, DBA_NODE_FILTER));
  else
    take (self, self->grammar->select_modifiers);

  dba_strict_read_top (self, select);
  if (take_pair (self, "AS", "STRUCT VALUE"))
    select->flags |= DBA_NODE_BLENDED;
  dba_strict_read_items (self, select);
}

static void
read_select (DbaParser *self, DbaNode *select, gboolean orders)
{
  if (sees (self, 0, "PIVOT UNPIVOT"))
    dba_strict_read_pivot_query (self, select);
  else if (take (self, "SELECT"))
    {
      read_select_list (self, select);
      if (take (self, "FROM"))
        dba_strict_read_sources (self, select);
    }
  else
    {
      expect (self, "FROM TABLE");
      dba_strict_read_sources (self, select);
      if (take (self, "SELECT"))
        read_select_list (self, select);
      else
        dba_node_add (select, DBA_NODE_STAR)->flags = DBA_NODE_PATH;
    }

  dba_strict_read_clauses (self, select, orders);
}

static void
read_arm (DbaParser *self, DbaNode *query, gboolean is_first)
{
  if (sees (self, 0, "SELECT") || (has (self, DBA_GRAMMAR_FROM_FIRST) && sees (self, 0, "FROM"))
      || (has (self, DBA_GRAMMAR_PIVOT_QUERIES) && sees (self, 0, "PIVOT UNPIVOT TABLE")))
    read_select (self, dba_node_add (query, DBA_NODE_SELECT),
                 is_first || !has (self, DBA_GRAMMAR_NAMES_CALL));
  else if (take (self, "VALUES"))
    dba_parser_read_values (self, dba_node_add (query, DBA_NODE_QUERY));
  else if (take (self, "("))
    {
      dba_strict_read_query (self, dba_node_add (query, DBA_NODE_QUERY));
      expect (self, ")");
    }
  else
    require (self, FALSE, NULL);
}

/* Tells name AS (SELECT ...) from ClickHouse's expression AS name. */
static gboolean
sees_cte (const DbaParser *self)
{
  guint as = sees (self, 1, "(") ? dba_tokens_skip (self->tokens, self->at + 1) : self->at + 1;

  return dba_tokens_are (self->tokens, as, "AS")
         && dba_tokens_are (self->tokens, as + 1, "( NOT MATERIALIZED");
}

static DbaNode *
read_cte (DbaParser *self)
{
  DbaNode *cte = dba_node_new (DBA_NODE_CTE);

  cte->flags = DBA_NODE_UNSURE | (has (self, DBA_GRAMMAR_LOSES_CTES) ? DBA_NODE_OPTIONAL : 0);
  cte->name = dba_strict_read_name (self);
  require (self, !has (self, DBA_GRAMMAR_DUAL) || !g_str_equal (cte->name, "DUAL"), NULL);

  /* Within its own definition, the name could be a file's. */
  require (self, strchr (cte->name, '.') == NULL, _ ("Choose a name without a dot."));
  if (sees (self, 0, "("))
    dba_strict_read_names (self, cte->columns);
  expect (self, "AS");
  while (take (self, "NOT MATERIALIZED"))
    ;

  expect (self, "(");
  dba_strict_read_query (self, dba_node_add (cte, DBA_NODE_QUERY));
  expect (self, ")");
  return cte;
}

/* These engines differ, even between versions, in which CTEs see each other. */
void
dba_strict_read_with (DbaParser *self, DbaNode *query)
{
  guint n_ctes = 0;

  if (!take (self, "WITH"))
    return;

  query->flags |= DBA_NODE_RECURSIVE;
  if (!sees (self, 1, "AS"))
    take (self, "RECURSIVE");

  do
    if (sees_cte (self) || !has (self, DBA_GRAMMAR_ALIASES_ANYWHERE))
      g_ptr_array_insert (query->children, n_ctes++, read_cte (self));
    else
      {
        DbaNode *alias = dba_node_add (query, DBA_NODE_ALIAS);
        gboolean was_wide = self->wide;

        self->wide = FALSE;
        dba_strict_read_value (self, alias);
        require (self, !self->wide, NULL);
        expect (self, "AS");
        alias->alias = dba_strict_read_name (self);
        self->wide = was_wide;
      }
  while (take (self, ","));
}

/* FOR JSON PATH, ROOT ('a') makes one value of all the columns. */
static void
read_document_options (DbaParser *self, DbaNode *query)
{
  query->flags |= DBA_NODE_BLENDED;
  while (take (
      self, "PATH AUTO RAW ROOT TYPE ELEMENTS XSINIL INCLUDE_NULL_VALUES WITHOUT_ARRAY_WRAPPER ,"))
    if (sees (self, 0, "("))
      dba_strict_skip_inert (self, "", NULL);
}

/* ClickHouse lends the first arm's WITH to the others, even from within parentheses. */
static gboolean
hides_with (const DbaParser *self)
{
  int n = 0;

  while (sees (self, n, "("))
    n++;

  return n > 0 && sees (self, n, "WITH") && has (self, DBA_GRAMMAR_ALIASES_ANYWHERE);
}

void
dba_strict_read_query (DbaParser *self, DbaNode *query)
{
  gboolean must_be_alone = FALSE;

  dba_strict_read_with (self, query);
  must_be_alone = hides_with (self);
  read_arm (self, query, TRUE);
  while (take (self, "UNION EXCEPT INTERSECT") || take_own (self, "MINUS"))
    {
      gboolean by_name = FALSE;

      require (self, !must_be_alone, _ ("Put WITH before the parenthesis."));
      take (self, "ALL DISTINCT");
      by_name = take_pair (self, "BY", "NAME");
      read_arm (self, query, FALSE);
      if (by_name && !self->failed)
        dba_node_get_child (query, query->children->len - 1)->flags |= DBA_NODE_BY_NAME;
    }

  dba_strict_read_clauses (self, query, TRUE);
  if (has (self, DBA_GRAMMAR_FOR_XML) && take_pair (self, "FOR", "XML JSON"))
    read_document_options (self, query);
  dba_strict_check_item_names (self, query);
}
