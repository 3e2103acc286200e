/* The outline of expressions, and of the terms that pin a column to a value. */

#include "engines/postgres/dba-postgres-outline-private.h"

/* Expression nodes that do nothing but compute from their members. */
static const char *const plain_nodes[] = {
  "A_ArrayExpr",
  "A_Indices",
  "A_Star",
  "BitString",
  "BoolExpr",
  "Boolean",
  "BooleanTest",
  "CaseExpr",
  "CoalesceExpr",
  "CollateClause",
  "ColumnDef",
  "Float",
  "GroupingFunc",
  "GroupingSet",
  "IndexElem",
  "Integer",
  "List",
  "MinMaxExpr",
  "MultiAssignRef",
  "NamedArgExpr",
  "ParamRef",
  "RangeTableFuncCol",
  "ResTarget",
  "RowExpr",
  "SQLValueFunction",
  "SetToDefault",
  "String",
  "WindowDef",
  "XmlExpr",
  "XmlSerialize",
  NULL,
};

static void read_any (DbaPostgresReader *self, JsonNode *json, DbaNode *parent);

void
dba_postgres_read_member (DbaPostgresReader *self, JsonObject *object, const char *member,
                          DbaNode *parent)
{
  read_any (self, json_object_get_member (object, member), parent);
}

void
dba_postgres_read_others (DbaPostgresReader *self, JsonObject *object, const char *known,
                          DbaNode *parent)
{
  JsonObjectIter iter;
  const char *member = NULL;
  JsonNode *value = NULL;

  json_object_iter_init_ordered (&iter, object);
  while (json_object_iter_next_ordered (&iter, &member, &value))
    if (!dba_word_is_any (member, known))
      read_any (self, value, parent);
}

static DbaNode *
add_column (DbaPostgresReader *self, JsonObject *reference, DbaNode *parent)
{
  JsonArray *parts = dba_json_get_array (reference, "fields");
  DbaNode *node =
      dba_node_add (parent, get_name (parts, 0) != NULL ? DBA_NODE_COLUMN : DBA_NODE_STAR);

  node->name = g_strdup (get_name (parts, 0));
  node->table = g_strdup (get_name (parts, 1));
  return node;
}

void
dba_postgres_read_column (DbaPostgresReader *self, JsonObject *reference, DbaNode *parent)
{
  DbaNode *node = add_column (self, reference, parent);

  if (node->name != NULL && node->table != NULL)
    g_ptr_array_add (self->outline->columns, node);
}

static void
read_constant (DbaPostgresReader *self, JsonObject *constant, DbaNode *parent)
{
  JsonObject *text = dba_json_get_object (constant, "sval");
  const char *value = dba_json_get_string (text, "sval");

  if (text != NULL)
    dba_node_add (parent, DBA_NODE_TEXT)->name = g_strdup (value != NULL ? value : "");
  else
    dba_node_add (parent, DBA_NODE_EXPRESSION);
}

static void
read_arguments (DbaPostgresReader *self, JsonArray *list, DbaNode *call)
{
  for (guint i = 0; i < dba_json_array_get_length (list); i++)
    read_any (self, json_array_get_element (list, i), dba_node_add (call, DBA_NODE_EXPRESSION));
}

static void
read_call (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  JsonArray *name = dba_json_get_array (object, "funcname");
  DbaNode *call = dba_node_add (parent, DBA_NODE_CALL);
  gboolean within_group = dba_json_get_boolean (object, "agg_within_group", FALSE);

  call->schema = g_strdup (get_name (name, 1));
  call->name = g_strdup (get_name (name, 0));
  g_ptr_array_add (self->outline->calls, call);
  read_arguments (self, dba_json_get_array (object, "args"), call);

  /* mode () WITHIN GROUP (ORDER BY x) gives an x. */
  if (within_group)
    read_arguments (self, dba_json_get_array (object, "agg_order"), call);
  if (json_object_has_member (object, "agg_order") || json_object_has_member (object, "agg_filter")
      || json_object_has_member (object, "over"))
    dba_postgres_read_others (self, object,
                              within_group ? "funcname args agg_order" : "funcname args",
                              dba_node_add (call, DBA_NODE_FILTER));
}

static DbaNode *
add_operator (DbaPostgresReader *self, JsonObject *object, const char *member, DbaNode *parent)
{
  DbaNode *node = dba_node_add (parent, DBA_NODE_EXPRESSION);

  node->name = g_strdup (get_name (dba_json_get_array (object, member), 0));
  if (node->name != NULL)
    g_ptr_array_add (self->outline->operators, node);

  return node;
}

static void
read_operator (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  dba_postgres_read_others (self, object, "name", add_operator (self, object, "name", parent));
}

static void
read_sort (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  dba_postgres_read_member (self, object, "node", add_operator (self, object, "useOp", parent));
}

static void
read_subquery (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  if (is_string (object, "subLinkType", "EXISTS_SUBLINK"))
    parent = dba_node_add (parent, DBA_NODE_FILTER);
  dba_postgres_read_others (self, object, "operName",
                            add_operator (self, object, "operName", parent));
}

/* A cast to regclass or regtype looks a name up, and a table's name is also a type's. */
static DbaNode *
add_cast (DbaPostgresReader *self, JsonObject *type, DbaNode *parent)
{
  JsonArray *name = dba_json_get_array (type, "names");
  DbaNode *node = dba_node_add (parent, DBA_NODE_EXPRESSION);
  const char *bare = get_name (name, 0);

  node->schema = g_strdup (get_name (name, 1));
  node->name = g_strdup (bare != NULL ? bare : "");
  bare = node->name + (*node->name == '_');
  g_ptr_array_add (self->outline->casts, node);

  if (g_str_equal (bare, "regclass") || g_str_equal (bare, "regtype"))
    {
      node->kind = DBA_NODE_CALL;
      node->flags = DBA_NODE_NAMES_TABLE;
    }
  else if (self->analysis->in_scope != NULL && g_strcmp0 (node->schema, "pg_catalog") != 0
           && dba_analysis_look_up ("guard/postgres-types.txt", bare) == NULL)
    {
      DbaNode *table = dba_node_add (parent, DBA_NODE_MENTION);

      table->schema = g_strdup (node->schema);
      table->name = g_strdup (bare);
      table->flags = DBA_NODE_OPTIONAL;
    }

  return node;
}

static void
read_cast (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  JsonObject *type = dba_json_get_object (object, "typeName");
  DbaNode *node = add_cast (self, type, parent);

  dba_postgres_read_member (self, object, "arg", dba_node_add (node, DBA_NODE_EXPRESSION));
  dba_postgres_read_member (self, type, "typmods", node);
}

static void
read_indirection (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  JsonArray *steps = dba_json_get_array (object, "indirection");
  DbaNode *node = dba_node_add (parent, DBA_NODE_EXPRESSION);

  dba_postgres_read_others (self, object, "", node);
  for (guint i = 0; i < dba_json_array_get_length (steps); i++)
    {
      const char *field = dba_json_get_string (get_element (steps, i, "String"), "sval");
      DbaNode *call = field != NULL ? dba_node_add (node, DBA_NODE_CALL) : NULL;

      if (call == NULL)
        continue;
      call->name = g_strdup (field);
      call->flags = DBA_NODE_LOOSE;
      dba_node_add (call, DBA_NODE_EXPRESSION);
      g_ptr_array_add (self->outline->calls, call);
    }
}

static void
read_when (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  dba_postgres_read_member (self, object, "expr", dba_node_add (parent, DBA_NODE_CONDITION));
  dba_postgres_read_member (self, object, "result", parent);
}

static void
read_null_test (DbaPostgresReader *self, JsonObject *object, DbaNode *parent)
{
  dba_postgres_read_member (self, object, "arg", dba_node_add (parent, DBA_NODE_FILTER));
}

static const struct
{
  const char *type;
  void (*read) (DbaPostgresReader *self, JsonObject *object, DbaNode *parent);
} readers[] = {
  { "ColumnRef", dba_postgres_read_column },
  { "A_Const", read_constant },
  { "A_Expr", read_operator },
  { "FuncCall", read_call },
  { "TypeCast", read_cast },
  { "SortBy", read_sort },
  { "SubLink", read_subquery },
  { "SelectStmt", dba_postgres_read_query },
  { "CaseWhen", read_when },
  { "NullTest", read_null_test },
  { "A_Indirection", read_indirection },
};

void
dba_postgres_read_object (DbaPostgresReader *self, JsonObject *wrapper, DbaNode *parent)
{
  const char *type = NULL;
  JsonObject *object = unwrap (wrapper, &type);

  if (json_object_has_member (wrapper, "typemod"))
    parent = add_cast (self, wrapper, parent);
  if (object == NULL || !g_ascii_isupper (*type))
    {
      dba_postgres_read_others (self, wrapper, "", parent);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_str_equal (type, readers[i].type))
      {
        readers[i].read (self, object, parent);
        return;
      }

  if (g_strv_contains (plain_nodes, type))
    dba_postgres_read_others (self, object, "", dba_node_add (parent, DBA_NODE_EXPRESSION));
  else
    refuse (self, type);
}

static void
read_any (DbaPostgresReader *self, JsonNode *json, DbaNode *parent)
{
  if (json == NULL || self->error != NULL)
    return;

  if (JSON_NODE_HOLDS_OBJECT (json))
    dba_postgres_read_object (self, json_node_get_object (json), parent);
  else if (JSON_NODE_HOLDS_ARRAY (json))
    for (guint i = 0; i < json_array_get_length (json_node_get_array (json)); i++)
      read_any (self, json_array_get_element (json_node_get_array (json), i), parent);
}

static gboolean
add_pin_operand (DbaPostgresReader *self, JsonObject *wrapper, DbaNode *pin)
{
  const char *type = NULL;
  JsonObject *object = unwrap (wrapper, &type);
  JsonArray *items = dba_json_get_array (object, "items");
  const char *cast =
      get_name (dba_json_get_array (dba_json_get_object (object, "typeName"), "names"), 0);
  gboolean complete = TRUE;

  if (g_str_equal (type, "ColumnRef"))
    return add_column (self, object, pin)->kind == DBA_NODE_COLUMN;
  if (g_str_equal (type, "A_Const"))
    read_constant (self, object, pin);
  else if (g_strcmp0 (cast, "regclass") == 0
           || g_strcmp0 (get_name (dba_json_get_array (object, "funcname"), 0), "to_regclass") == 0)
    dba_node_add (pin, DBA_NODE_EXPRESSION)->flags = DBA_NODE_NAMES_TABLE;
  else if (is_string (object, "op", "SVFOP_CURRENT_SCHEMA")
           || g_strcmp0 (get_name (dba_json_get_array (object, "funcname"), 0), "current_schema")
                  == 0)
    dba_node_add (pin, DBA_NODE_CURRENT_SCHEMA);
  else if (items == NULL)
    return FALSE;

  for (guint i = 0; i < dba_json_array_get_length (items); i++)
    complete = complete && add_pin_operand (self, dba_json_array_get_object (items, i), pin);

  return complete;
}

static void
add_pin (DbaPostgresReader *self, JsonObject *term, const char *left, const char *right,
         DbaNode *select)
{
  g_autoptr (DbaNode) pin = dba_node_new (DBA_NODE_PIN);

  if (get_wrapped (term, left, "ColumnRef") != NULL
      && add_pin_operand (self, dba_json_get_object (term, left), pin)
      && add_pin_operand (self, dba_json_get_object (term, right), pin))
    g_ptr_array_add (select->children, g_steal_pointer (&pin));
}

void
dba_postgres_find_pins (DbaPostgresReader *self, JsonObject *condition, DbaNode *select)
{
  JsonObject *logic = dba_json_get_object (condition, "BoolExpr");
  JsonObject *term = dba_json_get_object (condition, "A_Expr");
  JsonArray *terms =
      is_string (logic, "boolop", "AND_EXPR") ? dba_json_get_array (logic, "args") : NULL;

  for (guint i = 0; i < dba_json_array_get_length (terms); i++)
    dba_postgres_find_pins (self, dba_json_array_get_object (terms, i), select);

  if ((is_string (term, "kind", "AEXPR_OP") || is_string (term, "kind", "AEXPR_IN"))
      && g_strcmp0 (get_name (dba_json_get_array (term, "name"), 0), "=") == 0)
    {
      add_pin (self, term, "lexpr", "rexpr", select);
      add_pin (self, term, "rexpr", "lexpr", select);
    }
}
