#include "db/dba-planner.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"
#include "engines/clickhouse/dba-clickhouse.h"

#include <glib/gi18n.h>

#define GRANULE_ROWS 8192

/* By how the step's name begins. */
static const struct
{
  const char *prefix;
  DbaPlanKind kind;
} kinds[] = {
  { "ReadFromMergeTree", DBA_PLAN_FULL_SCAN },
  { "Read", DBA_PLAN_OTHER_SCAN },
  { "Join", DBA_PLAN_JOIN },
  { "FilledJoin", DBA_PLAN_JOIN },
  { "Sorting", DBA_PLAN_SORT },
  { "Aggregating", DBA_PLAN_AGGREGATE },
  { "MergingAggregated", DBA_PLAN_AGGREGATE },
  { "Distinct", DBA_PLAN_AGGREGATE },
  { "CreatingSet", DBA_PLAN_STORE },
  { "Limit", DBA_PLAN_LIMIT },
  { "", DBA_PLAN_OTHER },
};

/* Each index narrows the granules that the one before it left. */
static void
read_indexes (DbaPlanNode *node, JsonArray *indexes)
{
  for (guint i = 0; i < dba_json_array_get_length (indexes); i++)
    {
      JsonObject *index = dba_json_array_get_object (indexes, i);
      const char *name = dba_json_get_string (index, "Name") ?: dba_json_get_string (index, "Type");
      const char *condition = dba_json_get_string (index, "Condition");
      gint64 before = dba_json_get_int (index, "Initial Granules", 0);
      gint64 after = dba_json_get_int (index, "Selected Granules", before);
      g_autofree char *granules =
          g_strdup_printf (ngettext ("%'ld of %'ld granule", "%'ld of %'ld granules", before),
                           (long) after, (long) before);

      dba_plan_add_detail (node->details, name ?: "Index", granules);
      node->estimated_rows = (double) after * GRANULE_ROWS;
      if (after < before && node->index == NULL)
        {
          node->kind = DBA_PLAN_INDEX_SCAN;
          node->index = g_strdup (name);
          node->index_condition = g_strdup (condition);
        }
    }
}

static void
read_table (DbaPlanNode *node, const char *name)
{
  const char *dot = strchr (name, '.');

  node->schema = dot != NULL ? g_strndup (name, dot - name) : NULL;
  node->relation = g_strdup (dot != NULL ? dot + 1 : name);
}

/* Most steps only rename or compute columns, and are left out. */
static void
add_step (DbaPlan *plan, DbaPlanNode *parent, JsonObject *step)
{
  const char *type = dba_json_get_string (step, "Node Type") ?: "";
  const char *description = dba_json_get_string (step, "Description");
  JsonArray *inputs = dba_json_get_array (step, "Plans");
  DbaPlanNode *node = parent;
  gsize row = 0;

  while (!g_str_has_prefix (type, kinds[row].prefix))
    row++;

  if (!g_str_equal (type, "Expression") || dba_json_array_get_length (inputs) != 1)
    {
      node = dba_plan_add_node (plan, kinds[row].kind, type);
      if (parent != NULL)
        dba_plan_node_adopt (parent, node);
      if (node->kind == DBA_PLAN_FULL_SCAN && description != NULL)
        read_table (node, description);
      dba_plan_add_details (node->details, step,
                            (const char *[]){ "Node Type", "Node Id", "Plans", "Indexes", NULL });
      read_indexes (node, dba_json_get_array (step, "Indexes"));
    }

  for (guint i = 0; i < dba_json_array_get_length (inputs); i++)
    add_step (plan, node, dba_json_array_get_object (inputs, i));
}

static char *
join_lines (DbaResult *rows)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint64 i = 0; i < dba_result_get_n_rows (rows); i++)
    {
      const DbaCell *cell = dba_row_reader_get (reader, i);

      g_string_append_c (g_string_append_len (text, cell->text, cell->length), '\n');
    }

  return g_utf8_make_valid (text->str, text->len);
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("clickhouse");
  g_autoptr (DbaResult) rows = NULL;
  g_autoptr (JsonNode) root = NULL;
  JsonObject *top = NULL;

  if (dba_clickhouse_get_version (session) < DBA_CLICKHOUSE_MODERN)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   _ ("Plans take ClickHouse %d or newer, and this server is %u."),
                   DBA_CLICKHOUSE_MODERN, dba_clickhouse_get_version (session));
      return NULL;
    }

  rows = dba_clickhouse_fetch_within (session, "EXPLAIN json = 1, indexes = 1, description = 1 ",
                                      statement, "", cancellable, error);
  if (rows == NULL)
    return NULL;

  plan->raw = join_lines (rows);
  root = dba_json_parse (plan->raw, -1, NULL);
  if (root != NULL && JSON_NODE_HOLDS_ARRAY (root))
    top = dba_json_get_object (dba_json_array_get_object (json_node_get_array (root), 0), "Plan");
  if (top == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED,
                           _ ("The server’s plan is not valid JSON, or nests too deeply"));
      return NULL;
    }

  add_step (plan, NULL, top);
  return dba_plan_arrange (plan, error) ? g_steal_pointer (&plan) : NULL;
}

const DbaPlanner dba_clickhouse_planner = {
  .explain = explain,
};
