#include "sql/dba-strict-private.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

static gboolean
is_table_name (const DbaToken *token)
{
  return dba_token_is_name (token) || (token->kind == DBA_TOKEN_STRING && *token->start == '\'');
}

guint
dba_parse_table_name (const DbaTokens *tokens, guint from, DbaNode *node)
{
  if (!is_table_name (dba_tokens_get (tokens, from)))
    return from;

  if (dba_tokens_are (tokens, from + 1, ".") && is_table_name (dba_tokens_get (tokens, from + 2)))
    {
      node->schema = dba_token_dup_name (dba_tokens_get (tokens, from), tokens->dialect);
      from += 2;
    }

  node->name = dba_token_dup_name (dba_tokens_get (tokens, from), tokens->dialect);
  return from + 1;
}

char *
dba_parser_read_name (DbaParser *self)
{
  const DbaToken *token = peek (self, 0);

  self->failed = !dba_token_is_name (token)
                 && !(self->grammar->strings_as_names && token->kind == DBA_TOKEN_STRING);
  self->at += !self->failed;
  return dba_token_dup_name (token, self->tokens->dialect);
}

/* An optional list in parentheses. */
void
dba_parser_read_names (DbaParser *self, GPtrArray *names)
{
  if (!take (self, "("))
    return;

  do
    g_ptr_array_add (names, dba_parser_read_name (self));
  while (take (self, ","));
  expect (self, ")");
}

static void
skip_names (DbaParser *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  if (sees (self, 0, "(") && sees (self, 1, ")"))
    self->at += 2;
  else
    dba_parser_read_names (self, names);
}

/* In a strict grammar, a column may be called values or table. */
static gboolean
begins_query (const DbaParser *self, guint index)
{
  const DbaTokens *tokens = self->tokens;

  if (!self->grammar->strict)
    return dba_tokens_are (tokens, index, "SELECT WITH VALUES TABLE");

  return dba_tokens_are (tokens, index, "SELECT WITH")
         || (dba_tokens_are (tokens, index, "VALUES")
             && dba_tokens_are (tokens, index + 1, "( ROW"))
         || (has (self, DBA_GRAMMAR_FROM_FIRST) && dba_tokens_are (tokens, index, "FROM"))
         || (has (self, DBA_GRAMMAR_PIVOT_QUERIES)
             && dba_tokens_are (tokens, index, "PIVOT UNPIVOT TABLE"));
}

/* Tells ((SELECT 1) UNION (SELECT 2)) from ((SELECT 1) + 2) and ((SELECT 1) a JOIN b). */
gboolean
dba_parser_opens_query (const DbaParser *self, guint index)
{
  if (self->failed || !dba_tokens_are (self->tokens, index, "("))
    return FALSE;
  if (begins_query (self, index + 1))
    return TRUE;

  return dba_parser_opens_query (self, index + 1)
         && dba_tokens_are (self->tokens, dba_tokens_skip (self->tokens, index + 1),
                            self->grammar->strict ? ") UNION EXCEPT INTERSECT MINUS ORDER LIMIT"
                                                  : ") UNION EXCEPT INTERSECT ORDER LIMIT");
}

/* WINDOW and OFFSET can also be names, so what follows them decides. */
static gboolean
sees_filter (const DbaParser *self)
{
  return sees (self, 0, "WHERE GROUP HAVING ORDER LIMIT")
         || (sees (self, 0, "WINDOW") && sees (self, 2, "AS") && sees (self, 3, "("))
         || (sees (self, 0, "OFFSET") && peek (self, 1)->kind == DBA_TOKEN_NUMBER)
         || (sees (self, 0, "FETCH") && self->grammar->table_options);
}

gboolean
dba_parser_sees_clause (const DbaParser *self)
{
  return sees_filter (self) || sees (self, 0, "FROM UNION EXCEPT INTERSECT ON USING SET RETURNING");
}

gboolean
dba_parser_sees_join (const DbaParser *self)
{
  int n = 0;

  while (n < 3 && sees (self, n, self->grammar->join_modifiers))
    n++;

  return sees (self, n, "JOIN")
         || (self->grammar->table_options && sees (self, n, "STRAIGHT_JOIN"));
}

static void
read_alias (DbaParser *self, DbaNode *source)
{
  gboolean implicit = is_table_name (peek (self, 0)) && !dba_parser_sees_clause (self)
                      && !dba_parser_sees_join (self) && !sees (self, 0, self->grammar->reserved);

  if (take (self, "AS") || implicit)
    source->alias = dba_parser_read_name (self);
}

static void
skip_table_options (DbaParser *self)
{
  if (take (self, "PARTITION"))
    skip_names (self);

  if (sees (self, 0, "FOR") && sees (self, 1, "SYSTEM_TIME"))
    {
      self->at += 2;
      if (take (self, "ALL"))
        return;
      expect (self, "AS");
      expect (self, "OF");
      take (self, "TIMESTAMP");
      self->failed = peek (self, 0)->kind != DBA_TOKEN_STRING;
      self->at++;
    }
}

static void
skip_index_hints (DbaParser *self)
{
  while (self->grammar->table_options && take (self, "USE FORCE IGNORE"))
    {
      while (take (self, "INDEX KEY FOR JOIN ORDER GROUP BY"))
        ;
      skip_names (self);
    }

  if (sees (self, 0, "NOT") && sees (self, 1, "INDEXED"))
    self->at += 2;
  else if (take (self, "INDEXED"))
    {
      expect (self, "BY");
      g_free (dba_parser_read_name (self));
    }
}

/* Only the name and its arguments. */
void
dba_parser_read_table (DbaParser *self, DbaNode *parent)
{
  DbaNode *table = dba_node_add (parent, DBA_NODE_TABLE);

  if (self->failed)
    return;

  self->at = dba_parse_table_name (self->tokens, self->at, table);
  self->failed = table->name == NULL;
  if (!sees (self, 0, "("))
    return;

  if (self->grammar->tables_as_values)
    dba_parser_read_arguments (self, table);
  else
    {
      DbaNode *call = dba_node_add (table, DBA_NODE_CALL);

      table->kind = DBA_NODE_FUNCTION;
      call->schema = g_strdup (table->schema);
      call->name = g_strdup (table->name);
      dba_parser_read_arguments (self, call);
    }
}

static void read_joins (DbaParser *self, DbaNode *parent, DbaNode *select);

static void
read_source (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  gboolean has_options = self->grammar->table_options;
  gboolean lateral = has_options && sees (self, 1, "(") && take (self, "LATERAL");
  DbaNode *source = NULL;

  if (has_options && !sees (self, 1, ".") && take (self, "DUAL"))
    return;

  if (dba_parser_opens_query (self, self->at))
    {
      source = dba_node_add (parent, DBA_NODE_DERIVED);
      source->flags = lateral ? DBA_NODE_LATERAL : 0;
      expect (self, "(");
      dba_parser_read_query (self, dba_node_add (source, DBA_NODE_QUERY));
      expect (self, ")");
      read_alias (self, source);
      dba_parser_read_names (self, source->columns);
    }
  else if (take (self, "("))
    {
      source = dba_node_add (parent, DBA_NODE_GROUP);
      read_joins (self, source, select);
      expect (self, ")");
      read_alias (self, source);
    }
  else
    {
      dba_parser_read_table (self, parent);
      if (has_options)
        skip_table_options (self);
      read_alias (self, dba_node_get_child (parent, parent->children->len - 1));
      skip_index_hints (self);
    }
}

static gboolean
sees_join_condition (const DbaParser *self)
{
  gboolean upsert = (sees (self, 1, "DUPLICATE") && sees (self, 2, "KEY"))
                    || (sees (self, 1, "CONFLICT") && sees (self, 2, "( DO"));

  return (sees (self, 0, "ON") && !upsert) || (sees (self, 0, "USING") && sees (self, 1, "("));
}

static void
read_joins (DbaParser *self, DbaNode *parent, DbaNode *select)
{
  gboolean only_inner = TRUE;

  read_source (self, parent, select);
  while (sees (self, 0, ",") || dba_parser_sees_join (self) || sees_join_condition (self))
    {
      guint start = self->at + 1;

      if (take (self, "USING"))
        dba_parser_read_names (self, dba_node_add (parent, DBA_NODE_SHARED)->columns);
      else if (take (self, "ON"))
        {
          dba_parser_read_expression (self, dba_node_add (select, DBA_NODE_FILTER));
          if (only_inner)
            dba_parser_find_pins (self, start, self->at, select);
        }
      else
        {
          for (; !self->failed && !take (self, ", JOIN STRAIGHT_JOIN"); self->at++)
            {
              only_inner = only_inner && !sees (self, 0, "LEFT RIGHT FULL");
              if (sees (self, 0, "NATURAL"))
                dba_node_add (parent, DBA_NODE_SHARED);
            }
          read_source (self, parent, select);
        }
    }
}

void
dba_parser_read_sources (DbaParser *self, DbaNode *select)
{
  read_joins (self, select, select);
}

/* WHERE, GROUP BY, HAVING, WINDOW, ORDER BY and LIMIT choose rows, and give no values. */
void
dba_parser_read_clauses (DbaParser *self, DbaNode *select)
{
  while (sees_filter (self))
    {
      DbaNode *filter = dba_node_add (select, DBA_NODE_FILTER);
      gboolean is_where = sees (self, 0, "WHERE");
      gboolean is_window = sees (self, 0, "WINDOW");
      guint start = ++self->at;

      do
        {
          if (is_window)
            {
              g_free (dba_parser_read_name (self));
              expect (self, "AS");
            }
          dba_parser_read_expression (self, filter);
        }
      while (!is_where && take (self, ","));

      if (is_where)
        dba_parser_find_pins (self, start, self->at, select);
    }
}

static void
read_select (DbaParser *self, DbaNode *select)
{
  while (take (self, self->grammar->select_modifiers))
    ;

  do
    dba_parser_read_item (self, select);
  while (take (self, ","));

  if (take (self, "FROM"))
    dba_parser_read_sources (self, select);
  dba_parser_read_clauses (self, select);
}

void
dba_parser_read_values (DbaParser *self, DbaNode *query)
{
  do
    {
      DbaNode *row = dba_node_add (query, DBA_NODE_SELECT);

      take (self, "ROW");
      if (self->grammar->strict)
        dba_strict_read_group (self, row);
      else
        dba_parser_read_arguments (self, row);
      for (guint i = 0; i < row->children->len; i++)
        dba_node_get_child (row, i)->kind = DBA_NODE_ITEM;
    }
  while (take (self, ","));
}

static void
read_arm (DbaParser *self, DbaNode *query)
{
  if (take (self, "SELECT"))
    read_select (self, dba_node_add (query, DBA_NODE_SELECT));
  else if (take (self, "VALUES VALUE"))
    dba_parser_read_values (self, query);
  else if (take (self, "TABLE"))
    {
      DbaNode *select = dba_node_add (query, DBA_NODE_SELECT);

      dba_parser_read_table (self, select);
      dba_node_add (select, DBA_NODE_STAR);
    }
  else if (take (self, "("))
    {
      dba_parser_read_query (self, dba_node_add (query, DBA_NODE_QUERY));
      expect (self, ")");
    }
  else
    self->failed = TRUE;
}

void
dba_parser_read_with (DbaParser *self, DbaNode *query)
{
  if (!take (self, "WITH"))
    return;
  if (take (self, "RECURSIVE") || self->grammar->always_recursive)
    query->flags |= DBA_NODE_RECURSIVE;

  do
    {
      DbaNode *cte = dba_node_add (query, DBA_NODE_CTE);

      cte->name = dba_parser_read_name (self);
      dba_parser_read_names (self, cte->columns);
      expect (self, "AS");
      while (take (self, "NOT MATERIALIZED"))
        ;
      expect (self, "(");
      dba_parser_read_query (self, dba_node_add (cte, DBA_NODE_QUERY));
      expect (self, ")");
      if (take (self, "CYCLE"))
        {
          do
            g_free (dba_parser_read_name (self));
          while (take (self, ","));
          expect (self, "RESTRICT");
        }
    }
  while (take (self, ","));
}

void
dba_parser_read_query (DbaParser *self, DbaNode *query)
{
  dba_parser_read_with (self, query);
  read_arm (self, query);
  while (take (self, "UNION EXCEPT INTERSECT"))
    {
      take (self, "ALL DISTINCT");
      read_arm (self, query);
    }

  dba_parser_read_clauses (self, query);
}

/* Takes @root. */
DbaNode *
dba_parser_finish (DbaParser *self, DbaNode *root, GError **error)
{
  g_autofree char *near = NULL;

  if (!self->failed && at_end (self))
    return root;

  near = dba_tokens_dup_text (self->tokens, MIN (self->at, self->tokens->length - 1), self->at + 3);
  if (self->hint == NULL && sees (self, 0, "SELECT"))
    self->hint = _ ("Send each statement by itself.");
  g_set_error (error, self->grammar->strict ? DBA_ERROR : G_IO_ERROR,
               self->grammar->strict ? (int) DBA_ERROR_REFUSED : (int) G_IO_ERROR_INVALID_DATA,
               _ ("The statement cannot be checked near “%s”"), near);
  if (self->grammar->strict)
    dba_error_set_hint (error, "%s",
                        self->hint ?: _ ("Correct the syntax there, or write it in plainer SQL."));
  dba_node_free (root);
  return NULL;
}

DbaNode *
dba_parse_query (const DbaGrammar *grammar, const DbaTokens *tokens, guint from, GError **error)
{
  DbaParser self = { grammar, tokens, from };
  DbaNode *query = dba_node_new (DBA_NODE_QUERY);

  if (grammar->strict)
    dba_strict_read_query (&self, query);
  else
    dba_parser_read_query (&self, query);
  return dba_parser_finish (&self, query, error);
}

DbaNode *
dba_parse_filter (const DbaGrammar *grammar, const DbaTokens *tokens, guint from, GError **error)
{
  DbaParser self = { grammar, tokens, from };
  DbaNode *filter = dba_node_new (DBA_NODE_FILTER);

  dba_parser_read_rest (&self, filter);
  return dba_parser_finish (&self, filter, error);
}
