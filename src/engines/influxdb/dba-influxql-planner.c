#include "engines/influxdb/dba-influxql.h"

#include "db/dba-plan-build.h"
#include "db/dba-planner.h"
#include "engines/influxdb/dba-go-duration.h"

#define BRANCH "── "

static const char *
get_prefix (DbaSession *session, gboolean analyze)
{
  return analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ";
}

/* EXPLAIN gives a paragraph of "NAME: value" for each iterator. The figures are gathered into the
 * label, since a model may be shown no details. */
static void
read_estimate (DbaPlan *plan, DbaPlanNode *root, char **lines)
{
  DbaPlanNode *node = NULL;

  for (; *lines != NULL; lines++)
    {
      g_auto (GStrv) pair = g_strsplit (*lines, ": ", 2);
      g_autofree char *before = NULL;

      if (g_strv_length (pair) < 2)
        continue;

      if (node == NULL || g_str_equal (pair[0], "EXPRESSION"))
        {
          node = dba_plan_add_node (plan, DBA_PLAN_OTHER_SCAN, "Iterator");
          dba_plan_node_adopt (root, node);
        }
      if (!g_str_equal (pair[1], "<nil>"))
        dba_plan_add_detail (node->details, pair[0], pair[1]);

      if (g_str_has_prefix (pair[0], "NUMBER OF ") && !g_str_has_suffix (pair[0], "FILES"))
        {
          g_autofree char *what = g_ascii_strdown (pair[0] + strlen ("NUMBER OF "), -1);

          before = node->label;
          node->label = g_strconcat (before ?: "", before ? ", " : "", what, ": ", pair[1], NULL);
        }
    }
}

static void
read_figure (DbaPlan *plan, DbaPlanNode *node, const char *name, const char *value)
{
  dba_plan_add_detail (node->details, name, value);
  if (node->parent == NULL && g_str_equal (name, "planning_time"))
    plan->planning_ms = dba_go_duration_to_ms (value);
  else if (node->parent == NULL && g_str_equal (name, "execution_time"))
    plan->execution_ms = dba_go_duration_to_ms (value);
  else if (g_str_equal (name, "total_time") || g_str_equal (name, "planning_time"))
    node->total_ms = dba_go_duration_to_ms (value);
  else if (g_str_equal (name, "measurement") && node->relation == NULL)
    {
      node->relation = g_strdup (value);
      node->kind = DBA_PLAN_INDEX_SCAN;
    }
  else if (g_str_equal (name, "cond") && node->filter == NULL)
    node->filter = g_strdup (value);
}

/* EXPLAIN ANALYZE draws a tree, four characters to a level, of steps and their figures. */
static void
read_tree (DbaPlan *plan, DbaPlanNode *root, char **lines)
{
  DbaPlanNode *open[DBA_PLAN_MAX_DEPTH] = { root };
  glong n_open = 1;

  for (; *lines != NULL; lines++)
    {
      const char *branch = strstr (*lines, BRANCH);
      glong depth = branch != NULL ? g_utf8_pointer_to_offset (*lines, branch) / 4 : 0;
      g_auto (GStrv) pair = g_strsplit (branch != NULL ? branch + strlen (BRANCH) : "", ": ", 2);

      if (depth == 0 || depth > n_open || depth >= DBA_PLAN_MAX_DEPTH || pair[0] == NULL)
        continue;

      n_open = depth + 1;
      open[depth] = open[depth - 1];
      if (pair[1] != NULL)
        read_figure (plan, open[depth], pair[0], pair[1]);
      else if (!g_str_equal (pair[0], "labels"))
        {
          open[depth] = dba_plan_add_node (plan, DBA_PLAN_OTHER, pair[0]);
          dba_plan_node_adopt (open[depth - 1], open[depth]);
        }
    }
}

static DbaPlan *
read_rows (DbaResult *rows, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("influxdb");
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GString) text = g_string_new (NULL);
  DbaPlanNode *root = dba_plan_add_node (plan, DBA_PLAN_OTHER, "Select");
  g_auto (GStrv) lines = NULL;

  for (guint64 i = 0; i < dba_result_get_n_rows (rows); i++)
    {
      dba_cell_append_display (dba_row_reader_get (reader, i), text, 0);
      g_string_append_c (text, '\n');
    }

  lines = g_strsplit (text->str, "\n", -1);
  plan->raw = g_strdup (text->str);
  plan->analyzed = g_str_has_prefix (text->str, ".\n");
  (plan->analyzed ? read_tree : read_estimate) (plan, root, lines);
  if (!dba_plan_arrange (plan, error))
    return NULL;
  if (plan->analyzed)
    dba_plan_share_time (plan);

  return g_steal_pointer (&plan);
}

const DbaPlanner dba_influxql_planner = { .get_prefix = get_prefix, .read_rows = read_rows };
