/* EXPLAIN (FORMAT JSON). A node's rows and times are averages over its loops; its buffers are
 * totals. */

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"
#include "db/dba-planner.h"
#include "engines/postgres/dba-postgres-own-work.h"

#include <glib/gi18n.h>

#define BLOCK_KB 8

static const struct
{
  const char *type;
  DbaPlanKind kind;
} kinds[] = {
  { "Seq Scan", DBA_PLAN_FULL_SCAN },
  { "Index Scan", DBA_PLAN_INDEX_SCAN },
  { "Index Only Scan", DBA_PLAN_INDEX_SCAN },
  { "Bitmap Heap Scan", DBA_PLAN_INDEX_SCAN },
  { "Bitmap Index Scan", DBA_PLAN_INDEX_SCAN },
  { "Nested Loop", DBA_PLAN_NESTED_LOOP },
  { "Hash Join", DBA_PLAN_JOIN },
  { "Merge Join", DBA_PLAN_JOIN },
  { "Sort", DBA_PLAN_SORT },
  { "Incremental Sort", DBA_PLAN_SORT },
  { "Aggregate", DBA_PLAN_AGGREGATE },
  { "Group", DBA_PLAN_AGGREGATE },
  { "WindowAgg", DBA_PLAN_AGGREGATE },
  { "Hash", DBA_PLAN_STORE },
  { "Materialize", DBA_PLAN_STORE },
  { "Memoize", DBA_PLAN_STORE },
  { "Gather", DBA_PLAN_GATHER },
  { "Gather Merge", DBA_PLAN_GATHER },
  { "Limit", DBA_PLAN_LIMIT },
  { "ModifyTable", DBA_PLAN_WRITE },
};

static DbaPlanKind
find_kind (const char *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (type, kinds[i].type))
      return kinds[i].kind;

  return g_str_has_suffix (type, " Scan") ? DBA_PLAN_OTHER_SCAN : DBA_PLAN_OTHER;
}

static gboolean
says (JsonObject *object, const char *name, const char *value)
{
  return g_strcmp0 (dba_json_get_string (object, name), value) == 0;
}

/* As the text format has it, which is what people know. */
static char *
name_operation (JsonObject *object, const char *type, DbaPlanKind kind)
{
  const char *join = dba_json_get_string (object, "Join Type") ?: "Inner";
  GString *name = g_string_new (NULL);

  if (dba_json_get_boolean (object, "Parallel Aware", FALSE))
    g_string_append (name, "Parallel ");
  if (says (object, "Partial Mode", "Partial") || says (object, "Partial Mode", "Finalize"))
    g_string_append_printf (name, "%s ", dba_json_get_string (object, "Partial Mode"));

  if (says (object, "Strategy", "Hashed"))
    g_string_append (name, "Hash");
  else if (says (object, "Strategy", "Mixed"))
    g_string_append (name, "Mixed");
  else if (says (object, "Strategy", "Sorted") && kind == DBA_PLAN_AGGREGATE)
    g_string_append (name, "Group");

  g_string_append (name, kind == DBA_PLAN_WRITE ? dba_json_get_string (object, "Operation") ?: type
                                                : type);
  if (!g_str_equal (join, "Inner"))
    {
      if (kind == DBA_PLAN_JOIN)
        g_string_truncate (name, name->len - strlen (" Join"));
      g_string_append_printf (name, " %s Join", join);
    }
  if (says (object, "Scan Direction", "Backward"))
    g_string_append (name, " Backward");

  return g_string_free (name, FALSE);
}

/* The members that are there, joined by AND. */
static char *
dup_conditions (JsonObject *object, const char *const *names)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; *names != NULL; names++)
    if (dba_json_get_string (object, *names) != NULL)
      g_string_append (g_string_append (text, text->len > 0 ? " AND " : ""),
                       dba_json_get_string (object, *names));

  return text->len > 0 ? g_strdup (text->str) : NULL;
}

/* NAN if none of the members is there. */
static double
add_figures (JsonObject *object, const char *const *names)
{
  double sum = NAN;

  for (; *names != NULL; names++)
    if (!isnan (dba_plan_read_figure (object, *names)))
      sum = dba_plan_or_zero (sum) + dba_plan_read_figure (object, *names);

  return sum;
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static GStrv
dup_keys (JsonObject *object, const char *name)
{
  return dba_json_get_array (object, name) != NULL ? dba_json_dup_strv (object, name) : NULL;
}

static void
read_names (DbaPlanNode *node, JsonObject *object)
{
  const char *source =
      dba_json_get_string (object, "CTE Name") ?: dba_json_get_string (object, "Function Name");

  node->label = g_strdup (dba_json_get_string (object, "Subplan Name"));
  node->schema = g_strdup (dba_json_get_string (object, "Schema"));
  node->relation = g_strdup (dba_json_get_string (object, "Relation Name"));
  node->alias = g_strdup (source ?: dba_json_get_string (object, "Alias"));
  node->index = g_strdup (dba_json_get_string (object, "Index Name"));
  node->filter = dup_conditions (object, NAMES ("Filter", "One-Time Filter"));
  node->index_condition = dup_conditions (object, NAMES ("Index Cond", "Recheck Cond", "TID Cond"));
  node->join_condition = dup_conditions (object, NAMES ("Hash Cond", "Merge Cond", "Join Filter"));
  node->sort_keys = dup_keys (object, "Sort Key");
  node->group_keys = dup_keys (object, "Group Key");

  if (says (object, "Parent Relationship", "InitPlan"))
    node->role = DBA_PLAN_INIT;
  else if (says (object, "Parent Relationship", "SubPlan"))
    node->role = DBA_PLAN_SUBQUERY;
}

static void
read_figures (DbaPlanNode *node, JsonObject *object)
{
  double loops = node->loops = dba_plan_read_figure (object, "Actual Loops");

  node->estimated_rows = dba_plan_read_figure (object, "Plan Rows") * (loops > 1 ? loops : 1);
  node->rows = round (dba_plan_read_figure (object, "Actual Rows") * loops);
  node->rows_removed =
      add_figures (object, NAMES ("Rows Removed by Filter", "Rows Removed by Join Filter",
                                  "Rows Removed by Index Recheck"))
      * loops;
  node->total_ms = dba_plan_read_figure (object, "Actual Total Time") * loops / node->processes;
  node->total_cost = dba_plan_read_figure (object, "Total Cost");
  node->buffers_read = add_figures (object, NAMES ("Shared Read Blocks", "Local Read Blocks"));
  node->buffers = add_figures (object, NAMES ("Shared Hit Blocks", "Shared Read Blocks",
                                              "Local Hit Blocks", "Local Read Blocks"));

  /* These pass on a bitmap, and always say that they gave no rows. */
  if (g_str_equal (node->operation, "BitmapAnd") || g_str_equal (node->operation, "BitmapOr"))
    node->rows = NAN;
}

static void
read_spill (DbaPlanNode *node, JsonObject *object)
{
  double kb = dba_plan_read_figure (object, "Disk Usage");

  if (says (object, "Sort Space Type", "Disk"))
    kb = dba_plan_read_figure (object, "Sort Space Used");
  else if (says (object, "Storage", "Disk"))
    kb = dba_plan_read_figure (object, "Maximum Storage");

  if (kb > 0)
    node->spilled_kb = dba_plan_or_zero (node->spilled_kb) + kb;
  node->spills |= kb > 0 || dba_plan_read_figure (object, "Hash Batches") > 1;
}

/* Before PostgreSQL 18, a step that only stores rows shows a spill by its temporary blocks. */
static void
read_spills (DbaPlanNode *node, JsonObject *object)
{
  JsonArray *workers = dba_json_get_array (object, "Workers");
  JsonArray *children = dba_json_get_array (object, "Plans");
  double blocks = dba_plan_read_figure (object, "Temp Written Blocks");

  read_spill (node, object);
  for (guint i = 0; i < dba_json_array_get_length (workers); i++)
    read_spill (node, dba_json_array_get_object (workers, i));

  for (guint i = 0; i < dba_json_array_get_length (children); i++)
    blocks -= dba_plan_or_zero (
        dba_plan_read_figure (dba_json_array_get_object (children, i), "Temp Written Blocks"));
  if (blocks > 0 && isnan (node->spilled_kb)
      && (node->kind == DBA_PLAN_STORE || node->kind == DBA_PLAN_SORT
          || node->kind == DBA_PLAN_AGGREGATE))
    {
      node->spills = TRUE;
      node->spilled_kb = blocks * BLOCK_KB;
    }
}

/* Each process counts as a loop of a Gather's input. That is surer than "Workers Launched", which
 * is of the last run only and leaves it open whether the leader took part. */
static guint
count_processes (const DbaPlanNode *parent, const DbaPlanNode *node, JsonObject *object)
{
  double ratio = 0;

  if (parent == NULL)
    return 1;
  if (parent->kind != DBA_PLAN_GATHER || node->role != DBA_PLAN_INPUT)
    return parent->processes;

  ratio = round (dba_plan_read_figure (object, "Actual Loops") / parent->loops);
  return ratio >= 1 && ratio <= 2000 ? (guint) ratio : 1;
}

/* The depth is bounded by that of the JSON. */
static gboolean
read_node (DbaPlan *plan, DbaPlanNode *parent, JsonObject *object, GError **error)
{
  const char *type = dba_json_get_string (object, "Node Type");
  JsonArray *children = dba_json_get_array (object, "Plans");
  DbaPlanNode *node = NULL;

  if (type == NULL || (children == NULL && json_object_has_member (object, "Plans")))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                   type == NULL ? _ ("Step %u of the plan has no “Node Type”")
                                : _ ("The “Plans” of step %u are not a list"),
                   plan->nodes->len);
      return FALSE;
    }

  node = dba_plan_add_node (plan, find_kind (type), NULL);
  node->operation = name_operation (object, type, node->kind);
  if (parent != NULL)
    dba_plan_node_adopt (parent, node);
  read_names (node, object);
  node->processes = count_processes (parent, node, object);
  read_figures (node, object);
  /* Rows are rounded for each process, so one row among three reads as none. */
  if (parent != NULL && parent->kind == DBA_PLAN_GATHER && node->role == DBA_PLAN_INPUT
      && node->rows < parent->rows)
    node->rows = parent->rows;
  read_spills (node, object);
  dba_plan_add_details (node->details, object, NAMES ("Node Type", "Plans", "Subplan Name"));

  for (guint i = 0;
       i < dba_json_array_get_length (children) && plan->nodes->len <= DBA_PLAN_MAX_NODES; i++)
    if (!read_node (plan, node, dba_json_array_get_object (children, i), error))
      return FALSE;

  return TRUE;
}

/* A hashed subplan runs once, though it is listed like one that runs for each row. */
static void
mark_hashed_subplans (DbaPlan *plan)
{
  for (guint i = 1; i < plan->nodes->len; i++)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];
      g_autofree char *mark = g_strconcat ("hashed ", node->label, NULL);

      if (node->role == DBA_PLAN_SUBQUERY && strstr (node->parent->filter ?: "", mark) != NULL)
        node->role = DBA_PLAN_INIT;
    }
}

static DbaPlan *
read_json (JsonObject *document, const char *text, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("postgres");
  const DbaPlanNode *root = NULL;

  if (!read_node (plan, NULL, dba_json_get_object (document, "Plan"), error)
      || !dba_plan_arrange (plan, error))
    return NULL;

  dba_postgres_find_own_work (plan);
  mark_hashed_subplans (plan);

  root = dba_plan_get_root (plan);
  plan->sql = g_strdup (dba_json_get_string (document, "Query Text"));
  plan->analyzed = !isnan (root->loops);
  plan->rows = root->rows;
  plan->planning_ms = dba_plan_read_figure (document, "Planning Time");
  plan->execution_ms = add_figures (document, NAMES ("Execution Time", "Total Runtime"));
  if (isnan (plan->execution_ms))
    plan->execution_ms = root->total_ms;
  dba_plan_add_details (plan->details, document,
                        NAMES ("Plan", "Query Text", "Planning Time", "Execution Time"));

  return g_steal_pointer (&plan);
}

/* Only VERBOSE names each table's schema. */
static const char *
get_prefix (DbaSession *session, gboolean analyze)
{
  return analyze ? "EXPLAIN (FORMAT JSON, VERBOSE, ANALYZE, BUFFERS) "
                 : "EXPLAIN (FORMAT JSON, VERBOSE) ";
}

const DbaPlanner dba_postgres_planner = {
  .get_prefix = get_prefix,
  .json_member = "Plan",
  .read_json = read_json,
};
