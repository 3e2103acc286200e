/* Showplan XML. Each step is a RelOp, with those that feed it somewhere inside it. */

#include "engines/sqlserver/dba-sqlserver.h"

#include "base/dba-error.h"
#include "db/dba-plan-build.h"

#include <glib/gi18n.h>
#include <libxml/parser.h>

#define PAGE_KB 8

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

/* By the end of a step's PhysicalOp; the first that fits. */
static const struct
{
  const char *ending;
  DbaPlanKind kind;
} kinds[] = {
  { "Table Scan", DBA_PLAN_FULL_SCAN },
  { "Index Scan", DBA_PLAN_FULL_SCAN },
  { "Seek", DBA_PLAN_INDEX_SCAN },
  { "Lookup", DBA_PLAN_INDEX_SCAN },
  { "Scan", DBA_PLAN_OTHER_SCAN },
  { "function", DBA_PLAN_OTHER_SCAN },
  { "Loops", DBA_PLAN_NESTED_LOOP },
  { "Join", DBA_PLAN_JOIN },
  { "Match", DBA_PLAN_JOIN },
  { "Sort", DBA_PLAN_SORT },
  { "Aggregate", DBA_PLAN_AGGREGATE },
  { "Spool", DBA_PLAN_STORE },
  { "Top", DBA_PLAN_LIMIT },
  { "Insert", DBA_PLAN_WRITE },
  { "Update", DBA_PLAN_WRITE },
  { "Delete", DBA_PLAN_WRITE },
  { "Merge", DBA_PLAN_WRITE },
};

static const char *const comparisons[][2] = {
  { "EQ", "=" }, { "GE", ">=" }, { "GT", ">" }, { "LE", "<=" }, { "LT", "<" }, { "NE", "<>" },
};

static gboolean
is_called (const xmlNode *element, const char *names)
{
  return element->type == XML_ELEMENT_NODE && dba_word_is_any ((char *) element->name, names);
}

static const char *
get_value (const xmlAttr *attribute)
{
  return attribute->children != NULL ? (const char *) attribute->children->content : NULL;
}

static const char *
get (const xmlNode *element, const char *name)
{
  for (xmlAttr *each = element != NULL ? element->properties : NULL; each; each = each->next)
    if (g_str_equal (each->name, name))
      return get_value (each);

  return NULL;
}

static double
get_figure (const xmlNode *element, const char *name)
{
  const char *text = get (element, name) ?: "";
  char *end = NULL;
  double figure = g_ascii_strtod (text, &end);

  return end > text && *end == '\0' && isfinite (figure) && figure >= 0 ? figure : NAN;
}

static gboolean
is_true (const xmlNode *element, const char *name)
{
  return dba_word_is_any (get (element, name), "1 true");
}

static void
add_found (GPtrArray *found, xmlNode *parent, const char *names)
{
  for (xmlNode *child = parent != NULL ? parent->children : NULL; child; child = child->next)
    if (is_called (child, names))
      g_ptr_array_add (found, child);
    else if (child->type == XML_ELEMENT_NODE && !is_called (child, "RelOp"))
      add_found (found, child, names);
}

/* The outermost elements of those names within @parent, outside any step that feeds it. */
static GPtrArray *
find_all (xmlNode *parent, const char *names)
{
  GPtrArray *found = g_ptr_array_new ();

  add_found (found, parent, names);
  return found;
}

static xmlNode *
find (xmlNode *parent, const char *names)
{
  g_autoptr (GPtrArray) found = find_all (parent, names);

  return found->len > 0 ? found->pdata[0] : NULL;
}

static char *
dup_unquoted (const xmlNode *element, const char *name)
{
  const char *text = get (element, name);
  GString *bare = NULL;

  if (text == NULL || *text != '[' || !g_str_has_suffix (text, "]"))
    return g_strdup (text);

  bare = g_string_new_len (text + 1, strlen (text) - 2);
  g_string_replace (bare, "]]", "]", 0);
  return g_string_free (bare, FALSE);
}

/* The names of the columns within @parent; NULL for none. */
static GStrv
dup_columns (xmlNode *parent)
{
  g_autoptr (GPtrArray) columns = find_all (parent, "ColumnReference");
  GStrv names = columns->len > 0 ? g_new0 (char *, columns->len + 1) : NULL;

  for (guint i = 0; i < columns->len; i++)
    {
      const xmlNode *column = columns->pdata[i];
      const char *table = get (column, "Alias") ?: get (column, "Table");
      gboolean descends =
          get (column->parent, "Ascending") && !is_true (column->parent, "Ascending");

      names[i] = g_strdup_printf ("%s%s[%s]%s", table ?: "", table != NULL ? "." : "",
                                  get (column, "Column") ?: "", descends ? " DESC" : "");
    }

  return names;
}

static void
add_term (char **condition, const char *left, const char *sign, const char *right)
{
  g_autofree char *before = *condition;
  g_autofree char *term = g_strjoin (" ", left, sign, right, NULL);

  *condition = before != NULL ? g_strjoin (" AND ", before, term, NULL) : g_steal_pointer (&term);
}

static const char *
get_scalar (xmlNode *parent)
{
  return get (find (parent, "ScalarOperator"), "ScalarString");
}

static void
read_range (DbaPlanNode *node, xmlNode *range)
{
  g_auto (GStrv) columns = dup_columns (find (range, "RangeColumns"));
  g_autoptr (GPtrArray) values = find_all (find (range, "RangeExpressions"), "ScalarOperator");
  const char *sign = get (range, "ScanType") ?: "EQ";

  for (gsize i = 0; i < G_N_ELEMENTS (comparisons); i++)
    if (g_str_equal (sign, comparisons[i][0]))
      sign = comparisons[i][1];

  for (guint i = 0; columns != NULL && columns[i] != NULL && i < values->len; i++)
    add_term (&node->index_condition, columns[i], sign, get (values->pdata[i], "ScalarString"));
}

static void
read_conditions (DbaPlanNode *node, xmlNode *step)
{
  g_autoptr (GPtrArray) ranges = find_all (step, "Prefix StartRange EndRange");
  g_auto (GStrv) left = dup_columns (find (step, "HashKeysBuild OuterSideJoinColumns"));
  g_auto (GStrv) right = dup_columns (find (step, "HashKeysProbe InnerSideJoinColumns"));
  const char *condition = get_scalar (find (step, "Predicate Residual ProbeResidual"));
  gboolean joins = node->kind == DBA_PLAN_JOIN || node->kind == DBA_PLAN_NESTED_LOOP;

  for (guint i = 0; i < ranges->len; i++)
    read_range (node, ranges->pdata[i]);

  *(joins ? &node->join_condition : &node->filter) = g_strdup (condition);
  for (guint i = 0; joins && condition == NULL && left && right && left[i] && right[i]; i++)
    add_term (&node->join_condition, left[i], "=", right[i]);

  if (node->kind == DBA_PLAN_SORT)
    node->sort_keys = dup_columns (find (step, "OrderBy"));
  if (node->kind == DBA_PLAN_AGGREGATE)
    node->group_keys = dup_columns (find (step, "GroupBy HashKeysBuild"));
}

static DbaPlanKind
find_kind (const char *physical, const char *logical)
{
  if (g_str_equal (logical, "Gather Streams"))
    return DBA_PLAN_GATHER;
  if (g_str_equal (physical, "Hash Match") && !g_str_has_suffix (logical, "Join"))
    return DBA_PLAN_AGGREGATE;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_suffix (physical, kinds[i].ending))
      return kinds[i].kind;

  return DBA_PLAN_OTHER;
}

/* As Management Studio has it, which is what people know. */
static char *
name_operation (xmlNode *step, const char *physical, const char *logical)
{
  if (is_true (find (step, "IndexScan"), "Lookup") && g_str_has_suffix (physical, "Seek"))
    return g_strdup ("Key Lookup");

  return strstr (physical, logical) != NULL ? g_strdup (physical)
                                            : g_strdup_printf ("%s (%s)", physical, logical);
}

static void
add_details (GArray *details, const xmlNode *element, const char *skipped)
{
  for (xmlAttr *each = element != NULL ? element->properties : NULL; each; each = each->next)
    if (!dba_word_is_any ((char *) each->name, skipped))
      dba_plan_add_detail (details, (char *) each->name, get_value (each) ?: "");
}

static void
add_to (double *total, double figure)
{
  if (!isnan (figure))
    *total = dba_plan_or_zero (*total) + figure;
}

/* Each thread has its own counters. They ran side by side, so the time is the longest. */
static void
read_counters (DbaPlanNode *node, xmlNode *step)
{
  g_autoptr (GPtrArray) threads = find_all (step, "RunTimeCountersPerThread");
  double rows_read = NAN;
  guint n_working = 0;

  for (guint i = 0; i < threads->len; i++)
    {
      const xmlNode *thread = threads->pdata[i];

      add_to (&node->rows, get_figure (thread, "ActualRows"));
      add_to (&rows_read, get_figure (thread, "ActualRowsRead"));
      add_to (&node->loops, get_figure (thread, "ActualExecutions"));
      add_to (&node->self_buffers, get_figure (thread, "ActualLogicalReads"));
      add_to (&node->buffers_read, get_figure (thread, "ActualPhysicalReads"));
      add_to (&node->buffers_read, get_figure (thread, "ActualReadAheads"));
      node->total_ms = fmax (node->total_ms, get_figure (thread, "ActualElapsedms"));
      n_working += get_figure (thread, "ActualExecutions") > 0;
    }

  node->processes = MAX (n_working, 1);
  node->rows_removed = rows_read >= node->rows ? rows_read - node->rows : NAN;
}

/* EstimateRows is for one run, however many threads share it. */
static void
read_figures (DbaPlanNode *node, xmlNode *step)
{
  gboolean repeats =
      get_figure (step, "EstimateRebinds") > 0 || get_figure (step, "EstimateRewinds") > 0;

  read_counters (node, step);
  node->estimated_rows = get_figure (step, "EstimateRows")
                         * fmax (1, repeats ? node->loops : node->loops / node->processes);
  node->total_cost = get_figure (step, "EstimatedTotalSubtreeCost");
  node->table_rows = get_figure (step, "TableCardinality");
  node->spills = find (step, "SpillToTempDb SortSpillDetails HashSpillDetails") != NULL;
  node->spilled_kb =
      get_figure (find (step, "SortSpillDetails HashSpillDetails"), "WritesToTempDb") * PAGE_KB;
  node->automatic_index = g_strcmp0 (get (step, "PhysicalOp"), "Index Spool") == 0;
}

/* A cost includes the children's, and so does a time, except in batch mode. Reads never do. */
static void
share_figures (DbaPlanNode *node, xmlNode *step)
{
  const char *mode = get (find (step, "RunTimeCountersPerThread"), "ActualExecutionMode");
  double children_ms = NAN;
  double children_cost = 0;

  node->buffers = node->self_buffers;
  for (guint i = 0; i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];

      add_to (&children_ms, child->total_ms);
      add_to (&children_cost, child->total_cost);
      add_to (&node->buffers, child->buffers);
    }

  if (g_strcmp0 (mode, "Batch") == 0)
    add_to (&node->total_ms, children_ms);
  node->total_ms = fmax (node->total_ms, children_ms);
  node->self_ms = node->total_ms - dba_plan_or_zero (children_ms);
  if (!isnan (node->total_cost))
    node->self_cost = MAX (node->total_cost - children_cost, 0);
}

static DbaPlanNode *
read_step (DbaPlan *plan, xmlNode *step, guint depth)
{
  const char *physical = get (step, "PhysicalOp") ?: "Step";
  const char *logical = get (step, "LogicalOp") ?: physical;
  g_autoptr (GPtrArray) inputs = find_all (step, "RelOp");
  DbaPlanNode *node = dba_plan_add_node (plan, find_kind (physical, logical), NULL);
  const xmlNode *object = find (step, "Object");

  node->operation = name_operation (step, physical, logical);
  node->role = is_called (step->parent, "Subquery") ? DBA_PLAN_SUBQUERY : DBA_PLAN_INPUT;
  node->schema = dup_unquoted (object, "Schema");
  node->relation = dup_unquoted (object, "Table");
  node->alias = dup_unquoted (object, "Alias");
  node->index = dup_unquoted (object, "Index");
  read_conditions (node, step);
  read_figures (node, step);
  add_details (node->details, step, "PhysicalOp");
  add_details (node->details, find (step, "Warnings"), NULL);

  /* One step past a limit is enough for the plan to be refused. */
  for (guint i = 0;
       i < inputs->len && depth <= DBA_PLAN_MAX_DEPTH && plan->nodes->len <= DBA_PLAN_MAX_NODES;
       i++)
    dba_plan_node_adopt (node, read_step (plan, inputs->pdata[i], depth + 1));
  share_figures (node, step);

  return node;
}

static void
add_missing_indexes (DbaPlan *plan, xmlNode *statement)
{
  g_autoptr (GPtrArray) groups = find_all (statement, "MissingIndexGroup");

  for (guint i = 0; i < groups->len; i++)
    {
      g_autoptr (GPtrArray) columns = find_all (groups->pdata[i], "Column");
      g_autoptr (GString) text =
          g_string_new (get (find (groups->pdata[i], "MissingIndex"), "Table"));

      for (guint j = 0; j < columns->len; j++)
        g_string_append_printf (text, "%s %s (%s)", j > 0 ? "," : ":",
                                get (columns->pdata[j], "Name") ?: "",
                                get (((xmlNode *) columns->pdata[j])->parent, "Usage") ?: "");
      dba_plan_add_detail (plan->details, "MissingIndex", text->str);
    }
}

/* A statement that reads no table has no steps. */
static void
read_statement (DbaPlan *plan, xmlNode *statement)
{
  xmlNode *query = find (statement, "QueryPlan");
  xmlNode *step = find (query, "RelOp");
  const DbaPlanNode *root =
      step != NULL
          ? read_step (plan, step, 0)
          : dba_plan_add_node (plan, DBA_PLAN_OTHER, get (statement, "StatementType") ?: "Step");

  plan->sql = g_strdup (get (statement, "StatementText"));
  for (guint i = 0; i < plan->nodes->len && !plan->analyzed; i++)
    {
      const DbaPlanNode *node = plan->nodes->pdata[i];

      /* A Compute Scalar at the top has no counters of its own. */
      plan->analyzed = !isnan (node->loops);
      plan->rows = node->rows;
    }

  plan->planning_ms = get_figure (query, "CompileTime");
  plan->execution_ms =
      fmax (get_figure (find (query, "QueryTimeStats"), "ElapsedTime"), root->total_ms);
  add_details (plan->details, statement, "StatementText");
  add_details (plan->details, query, "CompileTime");
  add_missing_indexes (plan, statement);
}

/* The text may call itself UTF-16, as it was on the server. */
DbaPlan *
dba_sqlserver_read_plan (const char *xml, GError **error)
{
  const int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_HUGE
                      | XML_PARSE_IGNORE_ENC;
  g_autoptr (DbaPlan) plan = dba_plan_new ("sqlserver");
  g_autoptr (xmlDoc) document = NULL;
  xmlNode *statement = NULL;

  xmlInitParser ();
  if (strstr (xml, "<!DOCTYPE") == NULL)
    document = xmlReadMemory (xml, strlen (xml), NULL, "UTF-8", options);
  if (document != NULL)
    statement = find (xmlDocGetRootElement (document), "StmtSimple");

  /* The parser's own complaint could quote a value, which a model may not see. */
  if (statement == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                           _ ("The server’s answer is not a plan in showplan XML"));
      return NULL;
    }

  read_statement (plan, statement);
  plan->raw = g_strdup (xml);
  return dba_plan_arrange (plan, error) ? g_steal_pointer (&plan) : NULL;
}

/* Each SET must be a batch of its own. Under SHOWPLAN_XML a statement gives its plan in place of
 * running; under STATISTICS XML, after its rows. One without steps then gives none. */
static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) rows = NULL;

  if (dba_odbc_tell (session, analyze ? "SET STATISTICS XML ON" : "SET SHOWPLAN_XML ON",
                     cancellable, error))
    rows = dba_odbc_ask (session, analyze ? DBA_ODBC_SKIP_ROWS : DBA_ODBC_RUN, statement,
                         cancellable, error);
  dba_odbc_restore (session, analyze ? "SET STATISTICS XML OFF" : "SET SHOWPLAN_XML OFF");

  if (rows == NULL)
    return NULL;
  if (rows->len == 0 && analyze)
    return explain (session, statement, FALSE, cancellable, error);

  return dba_sqlserver_read_plan (rows->len > 0 ? ((char **) rows->pdata[0])[0] : "", error);
}

const DbaPlanner dba_sqlserver_planner = {
  .explain = explain,
};
