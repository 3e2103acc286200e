/* EXPLAIN in JSON. An analyzed operator's time is its own, summed over threads, so the times are
 * scaled down where they add up to more than the statement took. */

#include "db/dba-planner.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"

#include <glib/gi18n.h>

static const struct
{
  const char *sign;
  DbaPlanKind kind;
} kinds[] = {
  { "SEQ_SCAN", DBA_PLAN_FULL_SCAN },  { "_SCAN", DBA_PLAN_OTHER_SCAN },
  { "READ_", DBA_PLAN_OTHER_SCAN },    { "JOIN", DBA_PLAN_JOIN },
  { "CROSS_PRODUCT", DBA_PLAN_JOIN },  { "ORDER_BY", DBA_PLAN_SORT },
  { "TOP_N", DBA_PLAN_SORT },          { "GROUP_BY", DBA_PLAN_AGGREGATE },
  { "AGGREGATE", DBA_PLAN_AGGREGATE }, { "LIMIT", DBA_PLAN_LIMIT },
  { "CTE", DBA_PLAN_STORE },           { "INSERT", DBA_PLAN_WRITE },
  { "UPDATE", DBA_PLAN_WRITE },        { "DELETE", DBA_PLAN_WRITE },
};

/* One text stands alone, and several are in an array. */
static GStrv
dup_texts (JsonObject *facts, const char *name)
{
  const char *text = dba_json_get_string (facts, name);

  if (text != NULL)
    return *text != '\0' ? g_strdupv ((char *[]){ (char *) text, NULL }) : NULL;

  return dba_json_get_array (facts, name) != NULL ? dba_json_dup_strv (facts, name) : NULL;
}

static char *
dup_condition (JsonObject *facts, const char *name)
{
  g_auto (GStrv) terms = dup_texts (facts, name);

  return terms != NULL ? g_strjoinv (" AND ", terms) : NULL;
}

static DbaPlanNode *
add_node (DbaPlan *plan, const char *name)
{
  g_autofree char *words = g_strstrip (g_strdelimit (g_ascii_strdown (name, -1), "_", ' '));
  gsize i = 0;

  for (char *at = words; *at != '\0'; at++)
    if (at == words || at[-1] == ' ')
      *at = g_ascii_toupper (*at);
  while (i < G_N_ELEMENTS (kinds) && strstr (name, kinds[i].sign) == NULL)
    i++;

  return dba_plan_add_node (plan, i < G_N_ELEMENTS (kinds) ? kinds[i].kind : DBA_PLAN_OTHER, words);
}

static void
read_facts (DbaPlanNode *node, JsonObject *facts)
{
  static const char *const shown[] = { "Estimated Cardinality", NULL };

  node->alias = g_strdup (dba_json_get_string (facts, "Table"));
  node->filter = dup_condition (facts, "Filters") ?: dup_condition (facts, "Expression");
  node->join_condition = dup_condition (facts, "Conditions") ?: dup_condition (facts, "Condition");
  node->sort_keys = dup_texts (facts, "Order By");
  node->group_keys = dup_texts (facts, "Groups");
  node->estimated_rows = dba_plan_read_figure (facts, "Estimated Cardinality");
  dba_plan_add_details (node->details, facts, shown);

  /* Whether an index is used is decided as the scan starts. */
  if (g_strcmp0 (dba_json_get_string (facts, "Type"), "Index Scan") == 0)
    {
      g_free (node->operation);
      node->operation = g_strdup ("Index Scan");
      node->kind = DBA_PLAN_INDEX_SCAN;
      node->index_condition = g_steal_pointer (&node->filter);
    }
}

static DbaPlanNode *
read_node (DbaPlan *plan, JsonObject *object)
{
  JsonArray *children = dba_json_get_array (object, "children");
  JsonObject *facts = dba_json_get_object (object, "extra_info");
  DbaPlanNode *node = add_node (plan, dba_json_get_string (object, "operator_name")
                                          ?: dba_json_get_string (object, "name") ?: "");

  if (facts != NULL)
    read_facts (node, facts);

  node->rows = dba_plan_read_figure (object, "operator_cardinality");
  node->self_ms = dba_plan_read_figure (object, "operator_timing") * 1000;
  node->total_ms = node->self_ms;
  node->loops = isnan (node->rows) ? NAN : 1;

  for (guint i = 0; i < dba_json_array_get_length (children); i++)
    {
      DbaPlanNode *child = read_node (plan, dba_json_array_get_object (children, i));

      dba_plan_node_adopt (node, child);
      node->total_ms += dba_plan_or_zero (child->total_ms);
    }

  return node;
}

static void
fit_times (DbaPlan *plan, double elapsed_ms)
{
  DbaPlanNode *root = dba_plan_get_root (plan);
  double scale = root->total_ms > elapsed_ms ? elapsed_ms / root->total_ms : 1;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      ((DbaPlanNode *) plan->nodes->pdata[i])->self_ms *= scale;
      ((DbaPlanNode *) plan->nodes->pdata[i])->total_ms *= scale;
    }

  plan->analyzed = TRUE;
  plan->execution_ms = elapsed_ms;
  plan->rows = root->rows;
}

/* A profile has the statement, and then the EXPLAIN itself, above the plan. */
static JsonObject *
find_top (JsonNode *root)
{
  JsonObject *top = NULL;

  if (root != NULL && JSON_NODE_HOLDS_ARRAY (root))
    return dba_json_array_get_object (json_node_get_array (root), 0);
  if (root != NULL && JSON_NODE_HOLDS_OBJECT (root))
    top = json_node_get_object (root);

  while (top != NULL
         && g_str_equal (dba_json_get_string (top, "operator_type") ?: "EXPLAIN_ANALYZE",
                         "EXPLAIN_ANALYZE"))
    top = dba_json_array_get_object (dba_json_get_array (top, "children"), 0);

  return top;
}

static DbaPlan *
read_rows (DbaResult *rows, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("duckdb");
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (JsonNode) root = NULL;
  JsonObject *top = NULL;

  if (dba_result_get_n_rows (rows) > 0 && dba_result_get_n_columns (rows) == 2)
    plan->raw = dba_cell_dup_text (&dba_row_reader_get (reader, 0)[1]);

  /* The parser's own complaint could quote a value, which a model may not see. */
  root = dba_json_parse (plan->raw ?: "", -1, NULL);
  if ((top = find_top (root)) == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                           _ ("DuckDB gave no plan, or one that nests too deeply"));
      return NULL;
    }

  read_node (plan, top);
  if (!dba_plan_arrange (plan, error))
    return NULL;
  if (JSON_NODE_HOLDS_OBJECT (root))
    fit_times (plan, dba_result_get_elapsed_us (rows) / 1000.0);

  return g_steal_pointer (&plan);
}

static const char *
get_prefix (DbaSession *session, gboolean analyze)
{
  return analyze ? "EXPLAIN (ANALYZE, FORMAT JSON) " : "EXPLAIN (FORMAT JSON) ";
}

const DbaPlanner dba_duckdb_planner = {
  .get_prefix = get_prefix,
  .read_rows = read_rows,
};
