#include "sql/dba-strict-private.h"

/* A write is outlined as a SELECT from its tables, whose items are the values that it stores. */

static void
skip_modifiers (DbaParser *self)
{
  if (take (self, "OR"))
    expect (self, "ROLLBACK ABORT FAIL IGNORE REPLACE");
  while (self->grammar->table_options && take (self, "LOW_PRIORITY HIGH_PRIORITY QUICK IGNORE"))
    ;
}

static void
mark_targets (DbaNode *parent)
{
  for (guint i = 0; i < parent->children->len; i++)
    {
      DbaNode *child = dba_node_get_child (parent, i);

      if (child->kind == DBA_NODE_TABLE)
        child->flags |= DBA_NODE_TARGET;
      else if (child->kind == DBA_NODE_GROUP)
        mark_targets (child);
    }
}

static void
read_assignments (DbaParser *self, DbaNode *select)
{
  do
    {
      if (sees (self, 0, "("))
        dba_parser_read_names (self, select->columns);
      else
        do
          g_free (dba_parser_read_name (self));
        while (take (self, "."));
      expect (self, "=");
      dba_parser_read_expression (self, dba_node_add (select, DBA_NODE_ITEM));
    }
  while (take (self, ","));
}

static void
read_insert (DbaParser *self, DbaNode *select)
{
  DbaNode *table = dba_node_add (select, DBA_NODE_TABLE);

  take (self, "INTO");
  self->at = dba_parse_table_name (self->tokens, self->at, table);
  self->failed = self->failed || table->name == NULL;
  table->flags = DBA_NODE_TARGET;
  if (take (self, "AS"))
    table->alias = dba_parser_read_name (self);
  if (!dba_parser_opens_query (self, self->at))
    dba_parser_read_names (self, select->columns);

  if (take (self, "DEFAULT"))
    expect (self, "VALUES");
  else if (take (self, "SET"))
    read_assignments (self, select);
  else
    dba_parser_read_query (self,
                           dba_node_add (dba_node_add (select, DBA_NODE_ITEM), DBA_NODE_QUERY));

  if (take (self, "AS"))
    g_free (dba_parser_read_name (self));
}

static void
read_update (DbaParser *self, DbaNode *select)
{
  dba_parser_read_sources (self, select);
  mark_targets (select);
  expect (self, "SET");
  read_assignments (self, select);
  if (take (self, "FROM"))
    dba_parser_read_sources (self, select);
}

static void
read_delete (DbaParser *self, DbaNode *select)
{
  /* MySQL's DELETE a FROM a JOIN b names its targets among the sources that follow. */
  while (!at_end (self) && !sees (self, 0, "FROM")
         && (dba_token_is_name (peek (self, 0)) || sees (self, 0, ", . *")))
    self->at++;

  expect (self, "FROM");
  dba_parser_read_sources (self, select);
  if (take (self, "USING"))
    {
      g_ptr_array_set_size (select->children, 0);
      dba_parser_read_sources (self, select);
    }
  mark_targets (select);
}

DbaNode *
dba_parse_write (const DbaGrammar *grammar, const DbaTokens *tokens, GError **error)
{
  DbaParser self = { grammar, tokens };
  DbaNode *query = dba_node_new (DBA_NODE_QUERY);
  DbaNode *select = NULL;
  void (*read_body) (DbaParser *, DbaNode *) = NULL;

  if (grammar->strict)
    {
      dba_strict_read_write (&self, query);
      return dba_parser_finish (&self, query, error);
    }

  dba_parser_read_with (&self, query);
  select = dba_node_add (query, DBA_NODE_SELECT);
  read_body = sees (&self, 0, "INSERT")   ? read_insert
              : sees (&self, 0, "UPDATE") ? read_update
                                          : read_delete;
  expect (&self, "INSERT UPDATE DELETE");
  skip_modifiers (&self);
  read_body (&self, select);
  dba_parser_read_clauses (&self, select);
  if (sees (&self, 0, "ON RETURNING"))
    dba_parser_read_rest (&self, dba_node_add (select, DBA_NODE_FILTER));

  return dba_parser_finish (&self, query, error);
}
