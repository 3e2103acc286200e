/* EXPLAIN FORMAT=JSON on MySQL and MariaDB, and MariaDB's ANALYZE FORMAT=JSON. A step is a member
 * that is named for what it does, and holds the steps that feed it. */

#include "engines/mysql/dba-mysql.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"
#include "db/dba-planner.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *member;
  const char *operation;
  DbaPlanKind kind;
} Step;

/* Any other member is looked into, but makes no node. */
static const Step steps[] = {
  { "query_block", "Select", DBA_PLAN_OTHER },
  { "table", "Table", DBA_PLAN_OTHER },
  { "filesort", "Filesort", DBA_PLAN_SORT },
  { "temporary_table", "Temporary Table", DBA_PLAN_AGGREGATE },
  { "buffer_result", "Temporary Table", DBA_PLAN_AGGREGATE },
  { "ordering_operation", "Order", DBA_PLAN_OTHER },
  { "grouping_operation", "Group", DBA_PLAN_AGGREGATE },
  { "duplicates_removal", "Remove Duplicates", DBA_PLAN_AGGREGATE },
  { "window_functions_computation", "Window", DBA_PLAN_OTHER },
  { "windowing", "Window", DBA_PLAN_OTHER },
  { "union_result", "Union", DBA_PLAN_OTHER },
  { "recursive_union", "Recursive Union", DBA_PLAN_OTHER },
  { "block-nl-join", "Join Buffer", DBA_PLAN_JOIN },
  { "materialized", "Materialize", DBA_PLAN_STORE },
  { "materialization", "Materialize", DBA_PLAN_STORE },
  { "materialized_from_subquery", "Materialize", DBA_PLAN_STORE },
};

static const struct
{
  const char *type;
  const char *operation;
  DbaPlanKind kind;
} accesses[] = {
  { "ALL", "Table Scan", DBA_PLAN_FULL_SCAN },
  { "hash_ALL", "Table Scan", DBA_PLAN_FULL_SCAN },
  { "index", "Full Index Scan", DBA_PLAN_FULL_SCAN },
  { "range", "Index Range Scan", DBA_PLAN_INDEX_SCAN },
  { "eq_ref", "Unique Lookup", DBA_PLAN_INDEX_SCAN },
  { "const", "Constant Row", DBA_PLAN_INDEX_SCAN },
  { "system", "Constant Row", DBA_PLAN_INDEX_SCAN },
  { "index_merge", "Index Merge", DBA_PLAN_INDEX_SCAN },
  { "fulltext", "Full-Text Search", DBA_PLAN_INDEX_SCAN },
  { NULL, "Index Lookup", DBA_PLAN_INDEX_SCAN },
};

static const Step *
find_step (const char *member)
{
  gsize length = strcspn (member, "#");

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (strlen (steps[i].member) == length && strncmp (steps[i].member, member, length) == 0)
      return &steps[i];

  return NULL;
}

static void
rename_node (DbaPlanNode *node, DbaPlanKind kind, const char *operation)
{
  g_free (node->operation);
  node->operation = g_strdup (operation);
  node->kind = kind;
}

/* "used_key_parts" and "ref" together say how the index is searched. */
static char *
dup_key_condition (JsonObject *table)
{
  JsonArray *parts = dba_json_get_array (table, "used_key_parts");
  JsonArray *refs = dba_json_get_array (table, "ref");
  g_autoptr (GString) text = g_string_new (dba_json_get_string (table, "index_condition"));

  for (guint i = 0; i < MIN (dba_json_array_get_length (parts), dba_json_array_get_length (refs));
       i++)
    g_string_append_printf (text, "%s%s = %s", text->len > 0 ? " and " : "",
                            dba_json_array_get_string (parts, i) ?: "?",
                            dba_json_array_get_string (refs, i) ?: "?");

  return text->len > 0 ? g_strdup (text->str) : NULL;
}

static double
read_either (JsonObject *object, const char *name, const char *other)
{
  double figure = dba_plan_read_figure (object, name);

  return isnan (figure) ? dba_plan_read_figure (object, other) : figure;
}

/* From the rows of one loop before the condition, and the percentage that passes it. */
static void
read_filtered (DbaPlanNode *node, JsonObject *object, const char *member)
{
  double seen = node->loops == 0 ? 0 : round (dba_plan_read_figure (object, member) * node->loops);
  double percentage = dba_plan_read_figure (object, "r_filtered");

  node->rows = percentage < 100 ? round (seen * percentage / 100) : seen;
  node->rows_removed = seen - node->rows;
}

static void
read_table (DbaPlanNode *node, JsonObject *table)
{
  const char *type = dba_json_get_string (table, "access_type");
  double examined = read_either (table, "rows", "rows_examined_per_scan");
  double percentage = dba_plan_read_figure (table, "filtered");
  JsonObject *costs = dba_json_get_object (table, "cost_info");
  JsonObject *pages = dba_json_get_object (table, "r_engine_stats");
  gsize i = 0;

  if (type == NULL)
    {
      rename_node (node, DBA_PLAN_OTHER, dba_json_get_string (table, "message") ?: "Table");
      return;
    }

  while (accesses[i].type != NULL && !g_str_equal (accesses[i].type, type))
    i++;
  rename_node (node, accesses[i].kind, accesses[i].operation);
  node->alias = g_strdup (dba_json_get_string (table, "table_name"));
  node->index = g_strdup (dba_json_get_string (table, "key"));
  node->index_condition = dup_key_condition (table);
  node->filter = g_strdup (dba_json_get_string (table, "attached_condition"));
  if (node->kind == DBA_PLAN_FULL_SCAN)
    node->table_rows = examined;
  if (g_str_has_prefix (node->alias ?: "", "<")
      || json_object_has_member (table, "materialized_from_subquery"))
    node->kind = DBA_PLAN_OTHER_SCAN;

  node->estimated_rows = ceil (examined * (percentage < 100 ? percentage / 100 : 1))
                         * (node->loops > 1 ? node->loops : 1);
  node->self_cost = dba_plan_read_figure (table, "cost");
  if (costs != NULL)
    node->self_cost =
        dba_plan_read_figure (costs, "read_cost") + dba_plan_read_figure (costs, "eval_cost");
  node->self_ms = read_either (table, "r_table_time_ms", "r_total_time_ms")
                  + dba_plan_or_zero (dba_plan_read_figure (table, "r_other_time_ms"));
  node->self_buffers = dba_plan_read_figure (pages, "pages_accessed");
  node->buffers_read = dba_plan_read_figure (pages, "pages_read_count");
  read_filtered (node, table, "r_rows");

  /* A constant row is read while planning, which counts as no loop. */
  if (node->loops == 0 && g_str_equal (node->operation, "Constant Row"))
    node->loops = node->rows = 1;
}

static void
read_sort (DbaPlanNode *node, JsonObject *object)
{
  const char *key = dba_json_get_string (object, "sort_key");
  double ms = dba_plan_read_figure (object, "r_total_time_ms");

  if (key != NULL)
    node->sort_keys = g_strdupv ((char *[]){ (char *) key, NULL });
  node->rows = dba_plan_read_figure (object, "r_output_rows") * node->loops;
  node->spills = dba_plan_read_figure (object, "r_sort_passes") > 0;

  /* A sort that reads a table itself is timed with it. */
  if (json_object_has_member (object, "table"))
    node->total_ms = ms;
  else
    node->self_ms = ms;
}

static void
read_figures (DbaPlanNode *node, const Step *step, JsonObject *object)
{
  node->loops = dba_plan_read_figure (object, "r_loops");

  if (g_str_equal (step->member, "table"))
    read_table (node, object);
  else if (step->kind == DBA_PLAN_SORT)
    read_sort (node, object);
  else if (step->kind == DBA_PLAN_JOIN)
    {
      node->join_condition = g_strdup (dba_json_get_string (object, "attached_condition"));
      node->self_ms = dba_plan_read_figure (object, "r_unpack_time_ms")
                      + dba_plan_or_zero (dba_plan_read_figure (object, "r_other_time_ms"));
      read_filtered (node, object, "r_effective_rows");
    }
  else if (g_str_equal (step->member, "query_block"))
    {
      node->filter = g_strdup (dba_json_get_string (object, "having_condition"));
      node->total_ms = dba_plan_read_figure (object, "r_total_time_ms");
      node->total_cost = dba_plan_read_figure (object, "cost");
      if (isnan (node->total_cost))
        node->total_cost =
            dba_plan_read_figure (dba_json_get_object (object, "cost_info"), "query_cost");
    }
  else if (dba_json_get_boolean (object, "using_filesort", FALSE))
    rename_node (node, DBA_PLAN_SORT, step->kind == DBA_PLAN_OTHER ? "Filesort" : "Group by Sort");
}

static void find_steps (DbaPlan *plan, const char *member, JsonNode *value, GPtrArray *found);

/* Tables that follow one another are nested loops, the outermost first. */
static void
adopt_steps (DbaPlan *plan, DbaPlanNode *parent, GPtrArray *found)
{
  DbaPlanNode *loop = NULL;
  guint n_tables = 0;

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < found->len; i++)
      {
        DbaPlanNode *node = found->pdata[i];
        gboolean is_table = node->alias != NULL || node->kind == DBA_PLAN_JOIN
                            || (node->kind == DBA_PLAN_SORT && node->children->len > 0);

        if (pass == 0)
          n_tables += is_table;
        else if (!is_table || n_tables < 2)
          dba_plan_node_adopt (parent, node);
        else
          {
            if (loop == NULL)
              dba_plan_node_adopt (
                  parent, loop = dba_plan_add_node (plan, DBA_PLAN_NESTED_LOOP, "Nested Loop"));
            dba_plan_node_adopt (loop, node);
          }
      }
}

static DbaPlanNode *
read_step (DbaPlan *plan, const Step *step, JsonNode *value)
{
  DbaPlanNode *node = dba_plan_add_node (plan, step->kind, step->operation);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autoptr (JsonObject) plain = json_object_new ();
  JsonObjectIter iter;
  const char *member = NULL;
  JsonNode *inner = NULL;

  if (JSON_NODE_HOLDS_ARRAY (value))
    find_steps (plan, "", value, found);
  else
    {
      read_figures (node, step, json_node_get_object (value));
      json_object_iter_init_ordered (&iter, json_node_get_object (value));
      while (json_object_iter_next_ordered (&iter, &member, &inner))
        {
          guint n_before = found->len;

          find_steps (plan, member, inner, found);
          if (found->len == n_before)
            json_object_set_member (plain, member, json_node_ref (inner));
        }
    }

  dba_plan_add_details (node->details, plain, (const char *const[]){ NULL });
  adopt_steps (plan, node, found);
  return node;
}

/* MySQL says whether a subquery depends on the row. MariaDB caches one that does. */
static void
mark_subqueries (JsonNode *entry, GPtrArray *found, guint from)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (entry) ? json_node_get_object (entry) : NULL;
  gboolean depends = dba_json_get_boolean (object, "dependent", FALSE)
                     || dba_json_get_object (object, "expression_cache") != NULL
                     || dba_json_get_object (object, "subquery_cache") != NULL;

  for (guint i = from; i < found->len; i++)
    {
      DbaPlanNode *node = found->pdata[i];

      node->role = depends || node->loops > 1 ? DBA_PLAN_SUBQUERY : DBA_PLAN_INIT;
      g_free (node->label);
      node->label = g_strdup ("Subquery");
    }
}

/* The depth is bounded by that of the JSON. */
static void
find_steps (DbaPlan *plan, const char *member, JsonNode *value, GPtrArray *found)
{
  const Step *step = find_step (member);

  if ((!JSON_NODE_HOLDS_OBJECT (value) && !JSON_NODE_HOLDS_ARRAY (value))
      || plan->nodes->len > DBA_PLAN_MAX_NODES)
    return;

  if (step != NULL)
    g_ptr_array_add (found, read_step (plan, step, value));
  else if (JSON_NODE_HOLDS_OBJECT (value))
    {
      JsonObjectIter iter;
      const char *name = NULL;
      JsonNode *inner = NULL;

      json_object_iter_init_ordered (&iter, json_node_get_object (value));
      while (json_object_iter_next_ordered (&iter, &name, &inner))
        find_steps (plan, name, inner, found);
    }
  else
    for (guint i = 0; i < json_array_get_length (json_node_get_array (value)); i++)
      {
        JsonNode *entry = json_array_get_element (json_node_get_array (value), i);
        guint n_before = found->len;

        find_steps (plan, "", entry, found);
        if (g_str_has_suffix (member, "subqueries"))
          mark_subqueries (entry, found, n_before);
      }
}

/* A step gives its own work or its whole, and some give neither. */
static void
complete_measure (DbaPlan *plan, gsize total_offset, gsize own_offset)
{
  g_autofree double *below = g_new0 (double, plan->nodes->len);
  gboolean is_given = FALSE;

  for (guint i = 0; i < plan->nodes->len; i++)
    is_given |= !isnan (G_STRUCT_MEMBER (double, plan->nodes->pdata[i], total_offset))
                || !isnan (G_STRUCT_MEMBER (double, plan->nodes->pdata[i], own_offset));

  for (guint i = plan->nodes->len; is_given && i-- > 0;)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];
      double *total = G_STRUCT_MEMBER_P (node, total_offset);
      double *own = G_STRUCT_MEMBER_P (node, own_offset);

      *own = isnan (*total) ? dba_plan_or_zero (*own) : MAX (*total - below[i], 0);
      *total = *own + below[i];
      if (node->parent != NULL)
        below[node->parent->id] += *total;
    }
}

/* A loop has no figures of its own: it gives what its last table lets through. */
static void
count_loop_rows (DbaPlanNode *loop)
{
  const DbaPlanNode *last = loop->children->pdata[loop->children->len - 1];

  loop->rows = last->rows;
  loop->estimated_rows = isnan (last->loops) ? 1 : NAN;
  for (guint i = 0; i < loop->children->len; i++)
    loop->estimated_rows *= ((DbaPlanNode *) loop->children->pdata[i])->estimated_rows;
  if (!(loop->estimated_rows < 1e100))
    loop->estimated_rows = NAN;
}

static gboolean
number_member_cb (const GMatchInfo *match, GString *result, gpointer count)
{
  g_autofree char *name = g_match_info_fetch (match, 0);

  g_string_append_printf (result, "%s#%u", name, (*(guint *) count)++);
  return FALSE;
}

/* Older MariaDB lists a join's tables as members of one name, of which a parser keeps the last. */
static JsonObject *
parse_with_repeats (const char *text)
{
  g_autoptr (GRegex) member =
      g_regex_new ("(?<!\\\\)\"(?:table|block-nl-join)(?=\": *\\{)", 0, 0, NULL);
  guint count = 0;
  g_autofree char *numbered =
      g_regex_replace_eval (member, text, -1, 0, 0, number_member_cb, &count, NULL);

  return numbered != NULL ? dba_json_parse_object (numbered, -1, NULL) : NULL;
}

static DbaPlan *
read_json (JsonObject *document, const char *text, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("mysql");
  g_autoptr (JsonObject) whole =
      strstr (text, "\"nested_loop\"") ? NULL : parse_with_repeats (text);
  const DbaPlanNode *root = NULL;

  if (dba_json_get_object (whole ?: document, "query_block") == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The plan has no “query_block”"));
      dba_error_set_hint (error, _ ("On MySQL, explain_json_format_version must be 1."));
      return NULL;
    }

  read_step (plan, find_step ("query_block"),
             json_object_get_member (whole ?: document, "query_block"));
  if (!dba_plan_arrange (plan, error))
    return NULL;

  complete_measure (plan, offsetof (DbaPlanNode, total_ms), offsetof (DbaPlanNode, self_ms));
  complete_measure (plan, offsetof (DbaPlanNode, total_cost), offsetof (DbaPlanNode, self_cost));
  complete_measure (plan, offsetof (DbaPlanNode, buffers), offsetof (DbaPlanNode, self_buffers));
  for (guint i = plan->nodes->len; i-- > 0;)
    if (((DbaPlanNode *) plan->nodes->pdata[i])->kind == DBA_PLAN_NESTED_LOOP)
      count_loop_rows (plan->nodes->pdata[i]);

  root = dba_plan_get_root (plan);
  plan->analyzed = !isnan (root->total_ms);
  plan->execution_ms = root->total_ms;
  plan->planning_ms = dba_plan_read_figure (dba_json_get_object (document, "query_optimization"),
                                            "r_total_time_ms");
  return g_steal_pointer (&plan);
}

static gboolean
is_escaped (const char *text)
{
  for (; *text != '\0'; text++)
    if (*text == '"' || (guchar) *text < ' '
        || (*text == '\\' && (*++text == '\0' || strchr ("\"\\/bfnrtu", *text) == NULL)))
      return FALSE;

  return TRUE;
}

static gboolean
escape_member_cb (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree char *name = g_match_info_fetch (match, 1);
  g_autofree char *value = g_match_info_fetch (match, 2);

  g_string_append (result, name);
  if (is_escaped (value))
    g_string_append_printf (result, "\"%s\"", value);
  else
    dba_json_append_string (result, value, -1);
  return FALSE;
}

/* MariaDB 10.11 puts SQL between quotes as it is, though it may hold quotes and backslashes. Each
 * member has a line of its own. */
static char *
mend_json (const char *text)
{
  g_autoptr (GRegex) member =
      g_regex_new ("^( *\"(?:\\w*condition\\w*|sort_key|table_name|key)\": )\"(.*)\"(?=,?$)",
                   G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);

  return g_regex_replace_eval (member, text, -1, 0, 0, escape_member_cb, NULL, NULL)
             ?: g_strdup (text);
}

/* MySQL measures steps only in its tree format. */
static const char *
get_prefix (DbaSession *session, gboolean analyze)
{
  return analyze && mariadb_connection (dba_session_get_native (session)) ? "ANALYZE FORMAT=JSON "
                                                                          : "EXPLAIN FORMAT=JSON ";
}

const DbaPlanner dba_mysql_planner = {
  .get_prefix = get_prefix,
  .json_member = "query_block",
  .read_json = read_json,
  .mend_json = mend_json,
};
