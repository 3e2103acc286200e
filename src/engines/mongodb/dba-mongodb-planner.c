/* An explain has a tree of stages for the part of a query that reads the collection, and then a
 * list for the rest of a pipeline. A sharded cluster has both for each shard. */

#include "engines/mongodb/dba-mongodb.h"

#include "base/dba-error.h"
#include "db/dba-plan-build.h"

#include <glib/gi18n.h>

#define INPUTS "inputStage inputStages outerStage innerStage thenStage elseStage shards"

/* One server's part of the explain. */
typedef struct
{
  DbaPlan *plan;
  const char *namespace;
  DbaBson measured; /* where the slot-based engine ran: its own tree, with the figures */
} Reading;

static const struct
{
  DbaPlanKind kind;
  const char *stages;
} kinds[] = {
  { DBA_PLAN_FULL_SCAN, "COLLSCAN" },
  { DBA_PLAN_INDEX_SCAN, "IXSCAN IDHACK EXPRESS_IXSCAN EXPRESS_CLUSTERED_IXSCAN CLUSTERED_IXSCAN "
                         "COUNT_SCAN DISTINCT_SCAN IXONLYSCAN GEO_NEAR_2D GEO_NEAR_2DSPHERE" },
  { DBA_PLAN_JOIN, "EQ_LOOKUP EQ_LOOKUP_UNWIND $lookup $graphLookup" },
  { DBA_PLAN_SORT, "SORT $sort" },
  { DBA_PLAN_AGGREGATE, "GROUP COUNT $group $bucketAuto $facet" },
  { DBA_PLAN_GATHER, "SHARD_MERGE SHARD_MERGE_SORT SINGLE_SHARD" },
  { DBA_PLAN_LIMIT, "LIMIT $limit" },
};

bson_t *
dba_mongodb_explain (DbaMongodbClient *client, const DbaMongodbCommand *command, gboolean analyze,
                     GError **error)
{
  DbaBson query = dba_mongodb_command_is (command, "explain")
                      ? dba_mongodb_command_get (command, "explain")
                      : dba_bson_of (command->body);
  g_autoptr (bson_t) explain = bson_new ();
  bson_t *reply = NULL;

  if (!dba_bson_key_is_any (dba_bson_get_first_key (query), "find aggregate count distinct"))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("This statement has no plan: only a query has one"));
      return NULL;
    }

  dba_bson_add (explain, "explain", query);
  BSON_APPEND_UTF8 (explain, "verbosity", analyze ? "executionStats" : "queryPlanner");
  reply = dba_mongodb_client_run (client, command->database, explain, error);
  if (reply == NULL)
    dba_watch_explain (dba_mongodb_client_get_watch (client), error);

  return reply;
}

static DbaPlanNode *
add_node (DbaPlan *plan, const char *stage)
{
  g_autofree char *valid = g_utf8_make_valid (stage, -1);
  DbaPlanKind kind = DBA_PLAN_OTHER;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (dba_bson_key_is_any (stage, kinds[i].stages))
      kind = kinds[i].kind;

  return dba_plan_add_node (plan, kind, valid);
}

static double
get_figure (DbaBson stage, const char *name)
{
  gint64 figure = dba_bson_get_int (stage, name, -1);

  return figure >= 0 ? (double) figure : NAN;
}

static char *
dup_condition (DbaBson value)
{
  return dba_bson_get_first_key (value) != NULL ? dba_bson_dup_shell (value) : NULL;
}

static GStrv
dup_keys (DbaBson order)
{
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();

  DBA_BSON_FOREACH (key, order)
    {
      g_autofree char *text =
          g_strconcat (key.key, dba_bson_as_int (key.value, 1) < 0 ? " DESC" : "", NULL);

      g_strv_builder_add (keys, text);
    }

  return g_strv_builder_end (keys);
}

static void
add_details (DbaPlanNode *node, DbaBson stage)
{
  DBA_BSON_FOREACH (member, stage)
    if (!dba_bson_key_is_any (member.key, INPUTS " stage"))
      {
        g_autofree char *text = dba_bson_dup_shell (member.value);

        dba_plan_add_detail (node->details, member.key, dba_bson_as_text (member.value) ?: text);
      }
}

static void
read_figures (DbaPlanNode *node, DbaBson stage)
{
  node->rows = get_figure (stage, "nReturned");
  node->total_ms = get_figure (stage, "executionTimeMillisEstimate");
  node->loops = isnan (node->rows) ? NAN : 1;
  node->spills = dba_bson_get_int (stage, "usedDisk", FALSE);
}

/* The topmost stage that stands for a node of the plan, or with @figure, the one that has that. */
static DbaBson
find_measured (DbaBson stage, gint64 id, const char *figure)
{
  DbaBson found = { 0 };

  if (dba_bson_get_int (stage, "planNodeId", -1) == id
      && dba_bson_exists (dba_bson_get (stage, figure)))
    return stage;

  DBA_BSON_FOREACH (member, stage)
    if (!dba_bson_exists (found)
        && (dba_bson_is_array (stage) || dba_bson_key_is_any (member.key, INPUTS)))
      found = find_measured (member.value, id, figure);

  return found;
}

static void
measure (const Reading *self, DbaPlanNode *node, DbaBson stage)
{
  gint64 id = dba_bson_get_int (stage, "planNodeId", -2);
  double n_examined = get_figure (stage, "docsExamined");

  if (dba_bson_exists (self->measured))
    {
      stage = find_measured (self->measured, id, "nReturned");
      n_examined = get_figure (find_measured (self->measured, id, "numReads"), "numReads");
    }

  read_figures (node, stage);
  if (node->filter != NULL && n_examined >= node->rows)
    node->rows_removed = n_examined - node->rows;
}

static void
name_collection (DbaPlanNode *node, const char *namespace)
{
  const char *dot = namespace != NULL ? strchr (namespace, '.') : NULL;

  if (dot == NULL)
    return;

  node->schema = g_utf8_make_valid (namespace, dot - namespace);
  node->relation = g_utf8_make_valid (dot + 1, -1);
}

static DbaPlanNode *
read_stage (const Reading *self, DbaBson stage)
{
  DbaPlanNode *node = NULL;

  /* A shard's entry, or the slot-based engine's, only wraps a tree. */
  DBA_BSON_FOREACH (member, stage)
    if (dba_bson_key_is_any (member.key, "winningPlan executionStages queryPlan"))
      return read_stage (self, member.value);

  node = add_node (self->plan, dba_bson_get_text (stage, "stage") ?: "?");
  node->index = g_strdup (dba_bson_get_text (stage, "indexName"));
  node->filter = dup_condition (dba_bson_get (stage, "filter"));
  node->index_condition = dup_condition (dba_bson_get (stage, "indexBounds"));
  if (node->kind == DBA_PLAN_SORT)
    node->sort_keys = dup_keys (dba_bson_get (stage, "sortPattern"));
  name_collection (node, node->kind == DBA_PLAN_FULL_SCAN || node->kind == DBA_PLAN_INDEX_SCAN
                             ? self->namespace
                             : dba_bson_get_text (stage, "foreignCollection"));
  measure (self, node, stage);
  add_details (node, stage);

  DBA_BSON_FOREACH (member, stage)
    if (dba_bson_key_is_any (member.key, INPUTS) && dba_bson_is_document (member.value))
      dba_plan_node_adopt (node, read_stage (self, member.value));
    else if (dba_bson_key_is_any (member.key, INPUTS))
      DBA_BSON_FOREACH (input, member.value)
        dba_plan_node_adopt (node, read_stage (self, input.value));

  return node;
}

static DbaPlanNode *
read_cursor (DbaPlan *plan, DbaBson cursor)
{
  DbaBson planned = dba_bson_get_path (cursor, "queryPlanner.winningPlan");
  DbaBson measured = dba_bson_get_path (cursor, "executionStats.executionStages");
  Reading self = { plan, dba_bson_as_text (dba_bson_get_path (cursor, "queryPlanner.namespace")) };

  plan->execution_ms =
      fmax (plan->execution_ms,
            get_figure (dba_bson_get (cursor, "executionStats"), "executionTimeMillis"));
  if (dba_bson_exists (dba_bson_get (planned, "queryPlan")))
    self.measured = measured;
  else if (dba_bson_exists (measured))
    return read_stage (&self, measured);

  return read_stage (&self, planned);
}

static DbaPlanNode *
read_pipeline_stage (DbaPlan *plan, DbaBson stage, DbaPlanNode *input)
{
  const char *name = dba_bson_get_first_key (stage) ?: "?";
  DbaBson arguments = dba_bson_get (stage, name);
  DbaPlanNode *node = NULL;

  if (dba_bson_exists (dba_bson_get (arguments, "queryPlanner")))
    return read_cursor (plan, arguments);

  node = add_node (plan, name);
  read_figures (node, stage);
  add_details (node, stage);
  if (g_str_equal (name, "$match"))
    {
      node->filter = dup_condition (arguments);
      node->rows_removed = input != NULL ? input->rows - node->rows : NAN;
    }
  else if (node->kind == DBA_PLAN_SORT)
    node->sort_keys = dup_keys (dba_bson_get (arguments, "sortKey"));
  else if (dba_bson_key_is_any (name, "$lookup $graphLookup $unionWith"))
    node->relation =
        g_strdup (dba_bson_get_text (arguments, "from") ?: dba_bson_get_text (arguments, "coll"));

  if (input != NULL)
    dba_plan_node_adopt (node, input);
  return node;
}

static DbaPlanNode *
read_server (DbaPlan *plan, DbaBson reply)
{
  DbaPlanNode *node = NULL;

  DBA_BSON_FOREACH (stage, dba_bson_get (reply, "stages"))
    node = read_pipeline_stage (plan, stage.value, node);
  if (node != NULL || !dba_bson_exists (dba_bson_get (reply, "shards")))
    return node ?: read_cursor (plan, reply);

  node = add_node (plan, "SHARD_MERGE");
  DBA_BSON_FOREACH (shard, dba_bson_get (reply, "shards"))
    dba_plan_node_adopt (node, read_server (plan, shard.value));

  return node;
}

/* Times are in whole milliseconds, so a quick query has none, and its rows then show its work. */
static void
share_time (DbaPlan *plan)
{
  gboolean is_timed = dba_plan_get_root (plan)->total_ms > 0;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];

      node->self_ms = node->total_ms = is_timed ? node->total_ms : NAN;
      for (guint j = 0; is_timed && j < node->children->len; j++)
        node->self_ms = fmax (
            node->self_ms - dba_plan_or_zero (((DbaPlanNode *) node->children->pdata[j])->total_ms),
            0);
    }
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (session, statement->timeout_ms, cancellable);
  g_autoptr (DbaMongodbCommand) command = dba_mongodb_prepare (client, statement, error);
  g_autoptr (bson_t) reply =
      command != NULL ? dba_mongodb_explain (client, command, analyze, error) : NULL;
  g_autoptr (DbaPlan) plan = dba_plan_new (dba_mongodb_client_get_address (client)->engine->id);

  if (reply == NULL)
    return NULL;

  read_server (plan, dba_bson_of (reply));
  if (!dba_plan_arrange (plan, error))
    return NULL;

  share_time (plan);
  plan->raw = dba_bson_dup_json (dba_bson_of (reply));
  plan->analyzed = analyze && !isnan (plan->execution_ms);
  plan->execution_ms = fmax (plan->execution_ms, dba_plan_get_root (plan)->total_ms);
  plan->rows = dba_plan_get_root (plan)->rows;
  return g_steal_pointer (&plan);
}

const DbaPlanner dba_mongodb_planner = { .explain = explain };
