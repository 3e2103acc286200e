/* The outline of statements, queries and their sources. */

#include "base/dba-error.h"
#include "engines/postgres/dba-postgres-outline-private.h"

#include <glib/gi18n.h>
#include <pg_query.h>

static void
add_names (JsonArray *list, GPtrArray *names)
{
  for (guint i = 0; i < dba_json_array_get_length (list); i++)
    g_ptr_array_add (names,
                     g_strdup (dba_json_get_string (get_element (list, i, "String"), "sval")));
}

static void
read_alias (JsonObject *object, DbaNode *source)
{
  JsonObject *alias = dba_json_get_object (object, "alias");

  source->alias = g_strdup (dba_json_get_string (alias, "aliasname"));
  add_names (dba_json_get_array (alias, "colnames"), source->columns);
}

static DbaNode *
read_table (JsonObject *object, DbaNode *parent)
{
  DbaNode *table = dba_node_add (parent, DBA_NODE_TABLE);

  table->schema = g_strdup (dba_json_get_string (object, "schemaname"));
  table->name = g_strdup (dba_json_get_string (object, "relname"));
  read_alias (object, table);
  return table;
}

static void read_source (DbaPostgresReader *self, JsonObject *wrapper, DbaNode *parent,
                         DbaNode *select);

static void
read_join (DbaPostgresReader *self, JsonObject *join, DbaNode *parent, DbaNode *select)
{
  JsonArray *shared = dba_json_get_array (join, "usingClause");

  if (json_object_has_member (join, "alias"))
    {
      parent = dba_node_add (parent, DBA_NODE_GROUP);
      read_alias (join, parent);
    }

  read_source (self, dba_json_get_object (join, "larg"), parent, select);
  read_source (self, dba_json_get_object (join, "rarg"), parent, select);
  dba_postgres_read_member (self, join, "quals", dba_node_add (select, DBA_NODE_FILTER));
  if (is_string (join, "jointype", "JOIN_INNER"))
    dba_postgres_find_pins (self, dba_json_get_object (join, "quals"), select);

  if (shared != NULL || dba_json_get_boolean (join, "isNatural", FALSE))
    {
      DbaNode *node = dba_node_add (parent, DBA_NODE_SHARED);

      node->alias = g_strdup (
          dba_json_get_string (dba_json_get_object (join, "join_using_alias"), "aliasname"));
      add_names (shared, node->columns);
    }
}

static void
read_function_source (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  DbaNode *source = dba_node_add (parent, DBA_NODE_FUNCTION);
  g_autoptr (GPtrArray) calls = NULL;

  read_alias (object, source);
  dba_postgres_read_others (self, object, "alias", source);
  calls = dba_node_collect (source, DBA_NODE_CALL);
  source->name = calls->len > 0 ? g_strdup (((DbaNode *) calls->pdata[0])->name) : NULL;
}

static void
read_source (DbaPostgresReader *self, JsonObject *wrapper, DbaNode *parent, DbaNode *select)
{
  const char *type = NULL;
  JsonObject *object = unwrap (wrapper, &type);
  DbaNode *derived = NULL;

  if (g_str_equal (type, "RangeVar"))
    read_table (object, parent);
  else if (g_str_equal (type, "JoinExpr"))
    read_join (self, object, parent, select);
  else if (g_str_equal (type, "RangeFunction") || g_str_equal (type, "RangeTableFunc"))
    read_function_source (self, object, parent);
  else if (g_str_equal (type, "RangeTableSample"))
    {
      read_source (self, dba_json_get_object (object, "relation"), parent, select);
      dba_postgres_read_others (self, object, "relation", dba_node_add (select, DBA_NODE_FILTER));
    }
  else if (g_str_equal (type, "RangeSubselect"))
    {
      derived = dba_node_add (parent, DBA_NODE_DERIVED);
      derived->flags = dba_json_get_boolean (object, "lateral", FALSE) ? DBA_NODE_LATERAL : 0;
      read_alias (object, derived);
      dba_postgres_read_member (self, object, "subquery", derived);
    }
  else
    refuse (self, type);
}

static void
read_sources (DbaPostgresReader *self, JsonArray *list, DbaNode *select)
{
  for (guint i = 0; i < dba_json_array_get_length (list); i++)
    read_source (self, dba_json_array_get_object (list, i), select, select);
}

static void
read_item (DbaPostgresReader *self, JsonObject *value, const char *alias, DbaNode *select)
{
  JsonObject *column = dba_json_get_object (value, "ColumnRef");
  JsonArray *steps =
      dba_json_get_array (dba_json_get_object (value, "A_Indirection"), "indirection");
  const char *name = get_name (dba_json_get_array (column, "fields"), 0);
  DbaNode *item = NULL;

  if (column != NULL && name == NULL)
    {
      dba_postgres_read_column (self, column, select);
      return;
    }

  if (name == NULL)
    name = get_name (dba_json_get_array (dba_json_get_object (value, "FuncCall"), "funcname"), 0);
  item = dba_node_add (select, DBA_NODE_ITEM);
  item->alias = g_strdup (alias != NULL ? alias : name);
  if (steps != NULL && get_element (steps, json_array_get_length (steps) - 1, "A_Star") != NULL)
    item->flags = DBA_NODE_WIDE;
  dba_postgres_read_object (self, value, item);
}

static void
read_items (DbaPostgresReader *self, JsonArray *list, DbaNode *select)
{
  for (guint i = 0; i < dba_json_array_get_length (list); i++)
    {
      JsonObject *target = get_element (list, i, "ResTarget");

      read_item (self, dba_json_get_object (target, "val"), dba_json_get_string (target, "name"),
                 select);
      if (json_object_has_member (target, "indirection"))
        dba_postgres_read_member (self, target, "indirection",
                                  dba_node_add (select, DBA_NODE_FILTER));
    }
}

static void
read_values (DbaPostgresReader *self, JsonArray *rows, DbaNode *query)
{
  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      JsonArray *values = dba_json_get_array (get_element (rows, i, "List"), "items");
      DbaNode *row = dba_node_add (query, DBA_NODE_SELECT);

      for (guint j = 0; j < dba_json_array_get_length (values); j++)
        read_item (self, dba_json_array_get_object (values, j), NULL, row);

      /* They are called column1 and so on, whatever they hold. */
      for (guint j = 0; j < row->children->len; j++)
        g_clear_pointer (&dba_node_get_child (row, j)->alias, g_free);
    }
}

static void
add_cte_column (JsonObject *cte, const char *clause, const char *member, DbaNode *node)
{
  const char *name = dba_json_get_string (dba_json_get_object (cte, clause), member);

  if (name != NULL)
    dba_node_add (node, DBA_NODE_ITEM)->alias = g_strdup (name);
}

static DbaNode *
add_query (DbaPostgresReader *self, JsonObject *statement, DbaNode *parent)
{
  JsonObject *with = dba_json_get_object (statement, "withClause");
  JsonArray *ctes = dba_json_get_array (with, "ctes");
  DbaNode *query = dba_node_add (parent, DBA_NODE_QUERY);

  query->flags = dba_json_get_boolean (with, "recursive", FALSE) ? DBA_NODE_RECURSIVE : 0;
  for (guint i = 0; i < dba_json_array_get_length (ctes); i++)
    {
      JsonObject *cte = get_element (ctes, i, "CommonTableExpr");
      DbaNode *node = dba_node_add (query, DBA_NODE_CTE);

      if (get_wrapped (cte, "ctequery", "SelectStmt") == NULL)
        refuse (self, _ ("A write inside WITH"));
      node->name = g_strdup (dba_json_get_string (cte, "ctename"));
      add_names (dba_json_get_array (cte, "aliascolnames"), node->columns);
      dba_postgres_read_member (self, cte, "ctequery", node);
      add_cte_column (cte, "search_clause", "search_seq_column", node);
      add_cte_column (cte, "cycle_clause", "cycle_mark_column", node);
      add_cte_column (cte, "cycle_clause", "cycle_path_column", node);
    }

  return query;
}

void
dba_postgres_read_query (DbaPostgresReader *self, JsonObject *statement, DbaNode *parent)
{
  DbaNode *query = add_query (self, statement, parent);
  DbaNode *filtered = query;

  if (json_object_has_member (statement, "intoClause"))
    refuse (self, "SELECT INTO");
  else if (json_object_has_member (statement, "lockingClause"))
    refuse (self, _ ("Locking rows"));
  else if (json_object_has_member (statement, "larg"))
    {
      dba_postgres_read_query (self, dba_json_get_object (statement, "larg"), query);
      dba_postgres_read_query (self, dba_json_get_object (statement, "rarg"), query);
    }
  else if (json_object_has_member (statement, "valuesLists"))
    read_values (self, dba_json_get_array (statement, "valuesLists"), query);
  else
    {
      filtered = dba_node_add (query, DBA_NODE_SELECT);
      read_sources (self, dba_json_get_array (statement, "fromClause"), filtered);
      read_items (self, dba_json_get_array (statement, "targetList"), filtered);
      dba_postgres_find_pins (self, dba_json_get_object (statement, "whereClause"), filtered);
    }

  dba_postgres_read_others (self, statement,
                            "withClause larg rarg valuesLists fromClause targetList",
                            dba_node_add (filtered, DBA_NODE_FILTER));
}

static void
read_write (DbaPostgresReader *self, JsonObject *statement, DbaNode *parent)
{
  DbaNode *select = dba_node_add (add_query (self, statement, parent), DBA_NODE_SELECT);

  read_table (dba_json_get_object (statement, "relation"), select)->flags = DBA_NODE_TARGET;
  read_sources (self, dba_json_get_array (statement, "fromClause"), select);
  read_sources (self, dba_json_get_array (statement, "usingClause"), select);
  read_items (self, dba_json_get_array (statement, "targetList"), select);
  dba_postgres_read_member (self, statement, "selectStmt", dba_node_add (select, DBA_NODE_ITEM));
  dba_postgres_read_others (self, statement,
                            "withClause relation fromClause usingClause targetList selectStmt",
                            dba_node_add (select, DBA_NODE_FILTER));
}

static void
refuse_verb (DbaPostgresReader *self, const char *sql, gboolean explains)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_postgres, sql);
  guint verb = dba_tokens_find_verb (tokens, 0);
  g_autofree char *what = dba_tokens_dup_text (tokens, verb, verb + 1);

  refuse (self, explains ? _ ("Explaining a write") : what);
}

static void
read_statement (DbaPostgresReader *self, JsonObject *wrapper, DbaIntent intent, const char *sql,
                DbaNode *parent)
{
  const char *type = NULL;
  JsonObject *statement = unwrap (wrapper, &type);
  gboolean reads = intent != DBA_INTENT_WRITE;
  gboolean explains = reads && g_str_equal (type, "ExplainStmt");

  if (reads && g_str_equal (type, "SelectStmt"))
    dba_postgres_read_query (self, statement, parent);
  else if (explains && get_wrapped (statement, "query", "SelectStmt") != NULL)
    dba_postgres_read_member (self, statement, "query", dba_node_add (parent, DBA_NODE_PLAN));
  else if (reads && g_str_equal (type, "VariableShowStmt"))
    {
      dba_node_add (parent, DBA_NODE_REPORT);
      dba_postgres_check_setting (self->analysis, dba_json_get_string (statement, "name"),
                                  &self->error);
    }
  else if (!reads
           && (g_str_equal (type, "InsertStmt") || g_str_equal (type, "UpdateStmt")
               || g_str_equal (type, "DeleteStmt")))
    read_write (self, statement, parent);
  else
    refuse_verb (self, sql, explains);
}

static JsonParser *
parse (const char *sql, GError **error)
{
  PgQueryParseResult result = pg_query_parse (sql);
  g_autoptr (JsonParser) parser = json_parser_new ();
  gboolean parsed = result.error == NULL;

  if (!parsed)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, result.error->message);
      dba_error_set_details (error, "42601", result.error->cursorpos);
      dba_error_set_hint (error, _ ("Statements are checked with the grammar of PostgreSQL %s."),
                          PG_MAJORVERSION);
    }
  else if (!json_parser_load_from_data (parser, result.parse_tree, -1, NULL))
    parsed = dba_analysis_refuse (error, _ ("Split it into simpler statements."),
                                  _ ("The statement is nested too deeply to check"));

  pg_query_free_parse_result (result);
  return parsed ? g_steal_pointer (&parser) : NULL;
}

gboolean
dba_postgres_outline_init (DbaPostgresOutline *self, DbaAnalysis *analysis, DbaIntent intent,
                           const char *sql, GError **error)
{
  g_autoptr (JsonParser) parser = parse (sql, error);
  g_autoptr (DbaNode) holder = dba_node_new (DBA_NODE_EXPRESSION);
  DbaPostgresReader reader = { self, analysis };
  JsonArray *statements = NULL;

  *self = (DbaPostgresOutline){ NULL, g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new (),
                                g_ptr_array_new () };
  if (parser == NULL)
    return FALSE;

  statements = dba_json_get_array (json_node_get_object (json_parser_get_root (parser)), "stmts");
  if (dba_json_array_get_length (statements) != 1)
    return dba_analysis_refuse (error, _ ("Send each statement by itself."),
                                _ ("Only one statement may run at a time"));

  read_statement (&reader, get_element (statements, 0, "stmt"), intent, sql, holder);
  if (reader.error != NULL)
    {
      g_propagate_error (error, reader.error);
      return FALSE;
    }

  self->root = g_ptr_array_steal_index (holder->children, 0);
  return TRUE;
}

void
dba_postgres_outline_clear (DbaPostgresOutline *self)
{
  g_clear_pointer (&self->root, dba_node_free);
  g_clear_pointer (&self->calls, g_ptr_array_unref);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
  g_clear_pointer (&self->operators, g_ptr_array_unref);
  g_clear_pointer (&self->casts, g_ptr_array_unref);
}
