/* A rewritten query can quote the terms of an index, so Lucene's words go into the details, which
 * are kept from a model that may not see values. */

#include "engines/elasticsearch/dba-elastic-hits.h"

#include "base/dba-error.h"
#include "db/dba-plan-build.h"
#include "db/dba-planner.h"

#include <glib/gi18n.h>

static void
add_detail (DbaPlanNode *node, const char *name, DbaJsonSpan value)
{
  g_autofree char *text = dba_json_span_dup_text (value);

  if (text != NULL)
    dba_plan_add_detail (node->details, name, text);
}

static DbaPlanNode *
add_child (DbaPlan *plan, DbaPlanNode *parent, DbaPlanKind kind, const char *operation)
{
  DbaPlanNode *node = dba_plan_add_node (plan, kind, operation);

  dba_plan_node_adopt (parent, node);
  return node;
}

static char *
dup_compact (DbaJsonSpan value)
{
  GString *text = g_string_new (NULL);

  dba_json_span_append (value, text, FALSE);
  return g_string_free (text, value.length == 0);
}

static DbaPlanNode *
add_scan (DbaPlan *plan, DbaPlanNode *parent, const char *operation, char *index,
          const DbaElasticRequest *request)
{
  DbaPlanNode *node = add_child (plan, parent, DBA_PLAN_INDEX_SCAN, operation);

  node->schema = g_strdup (DBA_ELASTIC_SCHEMA);
  node->relation = index;
  node->index_condition = dup_compact (dba_json_span_get (request->body, "query"));
  return node;
}

static void
add_aggregations (DbaPlan *plan, DbaPlanNode *parent, DbaJsonSpan all)
{
  for (DbaJsonSpan name, definition = { 0 }; dba_json_span_next (all, &name, &definition);)
    {
      DbaJsonSpan settings = { 0 };
      g_autofree char *type = dba_elastic_dup_aggregation_type (definition, &settings);
      g_autofree char *operation = g_strconcat ("Aggregate ", type, NULL);
      g_autofree char *field = dba_json_span_dup_text (dba_json_span_get (settings, "field"));
      DbaPlanNode *node = add_child (plan, parent, DBA_PLAN_AGGREGATE, operation);

      node->label = dba_json_span_dup_text (name);
      node->group_keys = field != NULL ? g_strdupv ((char *[]){ field, NULL }) : NULL;
      add_aggregations (plan, node, dba_elastic_get_aggregations (definition));
    }
}

static gboolean
read_explanations (DbaPlan *plan, DbaPlanNode *root, const DbaElasticRequest *request,
                   DbaJsonSpan answer, GError **error)
{
  DbaJsonSpan all = dba_json_span_get (answer, "explanations");
  g_autofree char *fault = dba_json_span_dup_text (dba_json_span_get (answer, "error"));

  for (DbaJsonSpan one = { 0 }; dba_json_span_next (all, NULL, &one);)
    {
      char *index = dba_json_span_dup_text (dba_json_span_get (one, "index"));

      add_detail (add_scan (plan, root, "Query", index, request), "Lucene query",
                  dba_json_span_get (one, "explanation"));
      fault = fault ?: dba_json_span_dup_text (dba_json_span_get (one, "error"));
    }

  add_aggregations (plan, root, dba_elastic_get_aggregations (request->body));
  return fault == NULL || dba_driver_fail (error, DBA_ERROR_QUERY, fault, "parsing_exception", 0);
}

static void
read_step (DbaPlan *plan, DbaPlanNode *parent, DbaPlanKind kind, DbaJsonSpan step)
{
  g_autofree char *type = dba_json_span_dup_text (dba_json_span_get (step, "type"));
  DbaPlanNode *node = add_child (plan, parent, kind, type ?: "");
  DbaJsonSpan children = dba_json_span_get (step, "children");
  DbaJsonSpan breakdown = dba_json_span_get (step, "breakdown");

  if (kind == DBA_PLAN_AGGREGATE)
    node->label = dba_json_span_dup_text (dba_json_span_get (step, "description"));
  else
    add_detail (node, "Description", dba_json_span_get (step, "description"));

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (breakdown, &key, &value);)
    {
      g_autofree char *name = dba_json_span_dup_text (key);

      if (name != NULL && g_str_has_suffix (name, "_count") && dba_json_span_get_int (value, 0) > 0)
        add_detail (node, name, value);
    }
  for (DbaJsonSpan child = { 0 }; dba_json_span_next (children, NULL, &child);)
    read_step (plan, node, kind, child);

  node->total_ms = dba_json_span_get_double (dba_json_span_get (step, "time_in_nanos"), 0) / 1e6;
}

/* Elasticsearch gives the fetch as one step, and OpenSearch as a list. */
static void
read_steps (DbaPlan *plan, DbaPlanNode *parent, DbaPlanKind kind, DbaJsonSpan steps)
{
  if (dba_json_span_get_type (steps) == DBA_JSON_OBJECT)
    read_step (plan, parent, kind, steps);
  else
    for (DbaJsonSpan step = { 0 }; dba_json_span_next (steps, NULL, &step);)
      read_step (plan, parent, kind, step);
}

/* A shard's id is [node][index][number]. */
static void
read_shard (DbaPlan *plan, DbaPlanNode *root, const DbaElasticRequest *request, DbaJsonSpan shard)
{
  g_autofree char *id = dba_json_span_dup_text (dba_json_span_get (shard, "id"));
  g_auto (GStrv) parts = g_strsplit (id ?: "", "][", 3);
  gboolean is_whole = g_strv_length (parts) == 3;
  g_autofree char *operation = g_strdup_printf ("Shard %d", is_whole ? atoi (parts[2]) : 0);
  DbaPlanNode *node =
      add_scan (plan, root, operation, is_whole ? g_strdup (parts[1]) : NULL, request);
  DbaJsonSpan searches = dba_json_span_get (shard, "searches");

  for (DbaJsonSpan search = { 0 }; dba_json_span_next (searches, NULL, &search);)
    read_steps (plan, node, DBA_PLAN_OTHER, dba_json_span_get (search, "query"));
  read_steps (plan, node, DBA_PLAN_AGGREGATE, dba_json_span_get (shard, "aggregations"));
  read_steps (plan, node, DBA_PLAN_OTHER, dba_json_span_get (shard, "fetch"));
}

static void
read_profile (DbaPlan *plan, DbaPlanNode *root, const DbaElasticRequest *request,
              DbaJsonSpan answer)
{
  DbaJsonSpan shards = dba_json_span_find (answer, "profile", "shards", NULL);

  for (DbaJsonSpan shard = { 0 }; dba_json_span_next (shards, NULL, &shard);)
    read_shard (plan, root, request, shard);

  plan->analyzed = TRUE;
  plan->execution_ms = dba_json_span_get_double (dba_json_span_get (answer, "took"), NAN);
  plan->rows = root->rows =
      dba_json_span_get_double (dba_json_span_find (answer, "hits", "total", "value", NULL), NAN);
  root->total_ms = plan->execution_ms;
  plan->raw = dup_compact (dba_json_span_get (answer, "profile"));
}

/* A profile is of the first page, and counts every match. */
static GString *
build_body (const DbaElasticRequest *request, gboolean analyze)
{
  static const char *const skipped[] = { "size", "profile", "track_total_hits", NULL };
  DbaJsonSpan query = dba_json_span_get (request->body, "query");
  gint64 size = dba_json_span_get_int (dba_json_span_get (request->body, "size"), G_MAXINT64);
  GString *body = analyze ? dba_elastic_request_open_body (request, skipped) : g_string_new ("{");

  if (dba_elastic_request_get_shape (request) != DBA_ELASTIC_HITS)
    size = 0;

  if (analyze)
    g_string_append_printf (body, "\"profile\":true,\"track_total_hits\":true,\"size\":%d",
                            (int) CLAMP (size, 0, DBA_ELASTIC_PAGE));
  else if (query.length > 0)
    g_string_append_printf (body, "\"query\":%.*s", (int) query.length, query.text);
  else
    g_string_append (body, "\"query\":{\"match_all\":{}}");

  dba_elastic_close_object (body);
  return body;
}

static DbaPlan *
explain (DbaSession *session, const DbaStatement *statement, gboolean analyze,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaElasticRequest) request = dba_elastic_request_new (
      statement->sql, &(DbaRun){ NULL, statement->parameters, statement->n_parameters }, error);
  g_autoptr (DbaPlan) plan = dba_plan_new ("elasticsearch");
  DbaPlanNode *root = dba_plan_add_node (plan, DBA_PLAN_GATHER, "Search");
  g_autoptr (DbaElasticReply) reply = NULL;
  g_autoptr (GString) body = NULL;
  g_autofree char *path = NULL;

  if (request == NULL)
    return NULL;
  if (request->action > DBA_ELASTIC_COUNT || request->options != NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("This statement has no plan: only a query has one"));
      return NULL;
    }

  body = build_body (request, analyze);
  path = dba_elastic_build_path (dba_session_get_native (session), request->index,
                                 analyze ? "/_search" : "/_validate/query?rewrite=true");
  reply = dba_elastic_ask (session, path, body->str, statement->timeout_ms, cancellable, error);
  if (reply == NULL || (!analyze && !read_explanations (plan, root, request, reply->json, error)))
    return NULL;

  if (analyze)
    read_profile (plan, root, request, reply->json);
  else
    plan->raw = dup_compact (reply->json);

  if (!dba_plan_arrange (plan, error))
    return NULL;
  if (analyze)
    dba_plan_share_time (plan);

  return g_steal_pointer (&plan);
}

const DbaPlanner dba_elastic_planner = { .explain = explain };
