/* Before a query runs, BigQuery tells only which tables it reads and what that costs. Its stages
 * are known once it has run. */

#include "db/dba-planner.h"

#include "db/dba-plan-build.h"
#include "engines/bigquery/dba-bigquery.h"

#include <glib/gi18n.h>

/* A stage is called like "S01: Join+". */
static const struct
{
  const char *word;
  DbaPlanKind kind;
} kinds[] = {
  { "Input", DBA_PLAN_OTHER_SCAN },    { "Join", DBA_PLAN_JOIN },   { "Sort", DBA_PLAN_SORT },
  { "Aggregate", DBA_PLAN_AGGREGATE }, { "Limit", DBA_PLAN_LIMIT }, { "", DBA_PLAN_OTHER },
};

static double
read_figure (DbaJsonSpan object, const char *name)
{
  return dba_json_span_get_double (dba_json_span_get (object, name), NAN);
}

static void
add_detail (GArray *details, const char *title, DbaJsonSpan object, const char *member)
{
  g_autofree char *text = dba_json_span_dup_text (dba_json_span_get (object, member));

  if (text != NULL)
    dba_plan_add_detail (details, title, text);
}

static void
add_tables (DbaPlan *plan, DbaPlanNode *root, DbaBigquery *api, DbaJsonSpan tables)
{
  for (DbaJsonSpan table = { 0 }; dba_json_span_next (tables, NULL, &table);)
    {
      DbaPlanNode *node = dba_plan_add_node (plan, DBA_PLAN_OTHER_SCAN, "Read");

      node->schema = dba_bigquery_dup_schema (api, table);
      node->relation = dba_json_span_dup_text (dba_json_span_get (table, "tableId"));
      dba_plan_node_adopt (root, node);
    }
}

static void
add_steps (DbaPlanNode *node, DbaJsonSpan steps)
{
  for (DbaJsonSpan step = { 0 }; dba_json_span_next (steps, NULL, &step);)
    {
      g_autofree char *kind = dba_json_span_dup_text (dba_json_span_get (step, "kind"));
      g_autoptr (GString) text = g_string_new (NULL);
      DbaJsonSpan lines = dba_json_span_get (step, "substeps");

      for (DbaJsonSpan json = { 0 }; dba_json_span_next (lines, NULL, &json);)
        {
          g_autofree char *line = dba_json_span_dup_text (json) ?: g_strdup ("");

          g_string_append_printf (text, "%s%s", text->len > 0 ? "; " : "", line);
          if (node->kind == DBA_PLAN_OTHER_SCAN && node->relation == NULL
              && g_str_has_prefix (line, "FROM "))
            node->relation =
                g_strndup (line + strlen ("FROM "), strcspn (line + strlen ("FROM "), " "));
        }
      dba_plan_add_detail (node->details, kind ?: "", text->str);
    }
}

/* Slot time is what a stage costs, and elapsed times overlap. */
static DbaPlanNode *
add_stage (DbaPlan *plan, DbaJsonSpan stage)
{
  g_autofree char *name =
      dba_json_span_dup_text (dba_json_span_get (stage, "name")) ?: g_strdup ("");
  DbaPlanNode *node = NULL;
  gsize row = 0;

  while (strstr (name, kinds[row].word) == NULL)
    row++;

  node = dba_plan_add_node (plan, kinds[row].kind, name);
  node->loops = 1;
  node->rows = read_figure (stage, "recordsWritten");
  node->self_cost = read_figure (stage, "slotMs");
  node->self_ms = read_figure (stage, "endMs") - read_figure (stage, "startMs");
  node->spills = read_figure (stage, "shuffleOutputBytesSpilled") > 0;
  if (node->spills)
    node->spilled_kb = read_figure (stage, "shuffleOutputBytesSpilled") / 1024;
  add_detail (node->details, _ ("Rows read"), stage, "recordsRead");
  add_detail (node->details, _ ("Slot milliseconds"), stage, "slotMs");
  add_steps (node, dba_json_span_get (stage, "steps"));
  return node;
}

/* A stage that feeds several goes below the first. */
static void
add_stages (DbaPlan *plan, DbaPlanNode *root, DbaJsonSpan stages)
{
  g_autoptr (GHashTable) loose = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();

  for (DbaJsonSpan stage = { 0 }; dba_json_span_next (stages, NULL, &stage);)
    {
      DbaPlanNode *node = add_stage (plan, stage);
      DbaJsonSpan inputs = dba_json_span_get (stage, "inputStages");
      gint64 id = dba_json_span_get_int (dba_json_span_get (stage, "id"), 0);
      gpointer input = NULL;

      for (DbaJsonSpan json = { 0 }; dba_json_span_next (inputs, NULL, &json);)
        if (g_hash_table_steal_extended (loose, GINT_TO_POINTER (dba_json_span_get_int (json, -1)),
                                         NULL, &input))
          dba_plan_node_adopt (node, input);
      g_hash_table_insert (loose, GINT_TO_POINTER (id), node);
      g_ptr_array_add (nodes, node);
    }

  for (guint i = 0; i < nodes->len; i++)
    if (((DbaPlanNode *) nodes->pdata[i])->parent == NULL)
      dba_plan_node_adopt (root, nodes->pdata[i]);
}

/* The cost is in the root's name, since a model is shown no details. */
static DbaPlanNode *
read_job (DbaPlan *plan, DbaBigquery *api, DbaJsonSpan job)
{
  DbaJsonSpan figures = dba_json_span_find (job, "statistics", "query", NULL);
  DbaJsonSpan stages = dba_json_span_get (figures, "queryPlan");
  g_autofree char *cost = dba_bigquery_dup_cost (api, job);
  g_autofree char *title = g_strdup_printf (_ ("Query (%s)"), cost);
  g_autoptr (GString) raw = g_string_new (NULL);
  DbaPlanNode *root = dba_plan_add_node (plan, DBA_PLAN_OTHER, title);

  dba_json_span_append (figures, raw, TRUE);
  plan->raw = g_utf8_make_valid (raw->str, raw->len);
  add_detail (root->details, _ ("Bytes scanned"), figures, "totalBytesProcessed");
  add_detail (root->details, _ ("Bytes billed"), figures, "totalBytesBilled");
  add_detail (root->details, _ ("Accuracy"), figures, "totalBytesProcessedAccuracy");
  add_detail (root->details, _ ("Slot milliseconds"), figures, "totalSlotMs");
  if (dba_json_span_count (stages) > 0)
    add_stages (plan, root, stages);
  else
    add_tables (plan, root, api, dba_json_span_get (figures, "referencedTables"));

  return root;
}

static gboolean
estimate (DbaPlan *plan, DbaBigquery *api, const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaBigqueryReply) job = dba_bigquery_dry_run (api, statement, FALSE, error);

  if (job != NULL)
    read_job (plan, api, job->json);
  return job != NULL;
}

/* An answer from the cache would have no stages. */
static gboolean
measure (DbaPlan *plan, DbaBigquery *api, const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaBigqueryReply) begun = dba_bigquery_start_job (api, statement, FALSE, error);
  g_autoptr (DbaBigqueryReply) page = begun != NULL ? dba_bigquery_await_job (api, 0, error) : NULL;
  g_autoptr (GString) path = page != NULL ? dba_bigquery_build_job_path (api, "jobs") : NULL;
  g_autoptr (DbaBigqueryReply) job =
      path != NULL ? dba_bigquery_call (api, path->str, NULL, error) : NULL;
  DbaJsonSpan times = { 0 };
  DbaPlanNode *root = NULL;

  dba_bigquery_end_job (api);
  if (job == NULL)
    return FALSE;

  times = dba_json_span_get (job->json, "statistics");
  root = read_job (plan, api, job->json);
  root->loops = 1;
  root->rows = plan->rows = read_figure (page->json, "totalRows");
  root->total_ms = plan->execution_ms =
      read_figure (times, "endTime") - read_figure (times, "startTime");
  plan->analyzed = TRUE;
  return TRUE;
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("bigquery");
  DbaBigquery *api = dba_bigquery_enter (session, statement->timeout_ms, cancellable);
  gboolean is_read = (analyze ? measure : estimate) (plan, api, statement, error);

  dba_bigquery_leave (api, error);
  return is_read && dba_plan_arrange (plan, error) ? g_steal_pointer (&plan) : NULL;
}

const DbaPlanner dba_bigquery_planner = {
  .explain = explain,
};
