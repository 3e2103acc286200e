#include "engines/elasticsearch/dba-elastic-lineage.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"
#include "engines/elasticsearch/dba-elastic-catalog.h"

#include <glib/gi18n.h>

#define MATCH_ALL "{\"match_all\":{}}"

static gboolean
check_name (const char *name, GError **error)
{
  g_autofree char *shown = dba_excerpt (name, DBA_EXCERPT_NAME);

  if (*name == '.')
    return dba_analysis_refuse (error, _ ("Name the tables that are listed, one by one."),
                                _ ("The search reaches one of the server's own indices"));
  if (*name == '\0' || (*name == '_' && !g_str_equal (name, "_all")) || strpbrk (name, ":<>/"))
    return dba_analysis_refuse (error, _ ("Name an index of this cluster, or a pattern with *."),
                                _ ("“%s” is not the name of an index"), shown);

  return TRUE;
}

static DbaElasticReply *
describe_indices (DbaAnalysis *analysis, const char *index, GError **error)
{
  g_autofree char *path = dba_elastic_build_path (dba_session_get_native (analysis->session), index,
                                                  "?expand_wildcards=open&ignore_unavailable=true");

  return dba_elastic_ask (analysis->session, path, NULL, 0, analysis->cancellable, error);
}

static gboolean
fail_missing (DbaAnalysis *analysis, const char *name, GError **error)
{
  g_autoptr (DbaElasticReply) reply = describe_indices (analysis, NULL, NULL);
  g_autoptr (DbaCatalog) catalog = dba_catalog_new (&dba_dialect_elastic);
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  if (reply != NULL)
    dba_elastic_read_indices (catalog, reply->json, NULL);
  for (guint i = 0; i < catalog->tables->len; i++)
    g_ptr_array_add (others, (gpointer) ((DbaTable *) catalog->tables->pdata[i])->name);

  return dba_loose_fail_table (analysis, DBA_ELASTIC_SCHEMA, name, others, error);
}

/* An alias is like a view: it and its indices must all be in scope. */
static gboolean
open_tables (DbaAnalysis *analysis, const char *index, const char *const *names, GError **error)
{
  DbaElasticLineage *lineage = analysis->notes;

  for (guint i = 0; i < lineage->catalog->tables->len; i++)
    {
      DbaTable *table = lineage->catalog->tables->pdata[i];
      gboolean is_named = g_strv_contains (names, table->name);

      if (table->kind == DBA_TABLE_VIEW && !is_named)
        continue;
      if (!dba_loose_open (analysis, table->schema, table->name, is_named ? NULL : index, error)
          || !check_name (table->name, error))
        return FALSE;
      g_ptr_array_add (lineage->tables, table);
    }

  return TRUE;
}

static gboolean
open_indices (DbaAnalysis *analysis, const char *index, GError **error)
{
  DbaElasticLineage *lineage = analysis->notes;
  g_auto (GStrv) names = g_strsplit (index, ",", -1);
  g_autoptr (DbaElasticReply) reply = NULL;

  if (*index == '\0')
    return check_name (index, error);
  for (char **name = names; *name != NULL; name++)
    if (!check_name (*name, error))
      return FALSE;
  if ((reply = describe_indices (analysis, index, error)) == NULL)
    return FALSE;

  dba_elastic_read_indices (lineage->catalog, reply->json, lineage->links);
  for (char **name = names; *name != NULL; name++)
    if (**name != '-' && **name != '_' && strchr (*name, '*') == NULL
        && dba_catalog_get_table (lineage->catalog, DBA_ELASTIC_SCHEMA, *name) == NULL)
      return fail_missing (analysis, *name, error);

  /* The server would answer a pattern that matches nothing with no hits. */
  if (lineage->catalog->tables->len == 0)
    return fail_missing (analysis, index, error);

  return open_tables (analysis, index, (const char *const *) names, error);
}

/* It would answer a misspelt field likewise. */
static gboolean
check_fields (DbaElasticLineage *lineage, GError **error)
{
  for (guint i = 0; i < lineage->use->fields->len; i++)
    if (!dba_elastic_lineage_knows (lineage, lineage->use->fields->pdata[i]))
      return dba_loose_fail_field (lineage->use->fields->pdata[i], lineage->tables, error);

  return TRUE;
}

static gboolean
check_search (DbaAnalysis *analysis, const DbaElasticRequest *request, GError **error)
{
  DbaElastic *client = dba_session_get_native (analysis->session);
  DbaElasticLineage *lineage = NULL;
  DbaElasticUse *use = NULL;

  if (request->action == DBA_ELASTIC_LOOK || request->options != NULL)
    return dba_analysis_refuse (error,
                                _ ("Put the whole search into its JSON. The schema tools list the "
                                   "indices and their fields."),
                                _ ("The agent may use only _search and _count, without options"));
  if ((use = dba_elastic_use_new (request->body, error)) == NULL)
    return FALSE;

  analysis->notes = lineage = dba_elastic_lineage_new (use);
  analysis->free_notes = dba_elastic_lineage_free;
  analysis->default_schema = g_strdup (DBA_ELASTIC_SCHEMA);
  lineage->shape = dba_elastic_request_get_shape (request);
  if (!open_indices (analysis, request->index ?: dba_elastic_get_default_index (client), error)
      || !check_fields (lineage, error))
    return FALSE;

  dba_elastic_trace_reads (analysis);
  return TRUE;
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (DbaElasticRequest) request = dba_elastic_request_new (tokens->sql, NULL, error);
  g_autofree char *what = NULL;

  if (request == NULL)
    return NULL;

  if (request->action == DBA_ELASTIC_OTHER)
    {
      g_autofree char *path = dba_excerpt (request->path, DBA_EXCERPT_NAME);

      what = g_strconcat (request->method, " ", path, NULL);
      dba_analysis_refuse_statement (analysis, what, error);
      return NULL;
    }

  return analysis->intent == DBA_INTENT_OWN_READ || check_search (analysis, request, error)
             ? dba_node_new (DBA_NODE_SELECT)
             : NULL;
}

/* The server's own validation takes only the query. A search that a filter keeps from matching any
 * document has it parse the rest too. */
static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  static const char *const skipped[] = { "query", "size", "from", "knn", "search_after", NULL };
  g_autoptr (DbaElasticRequest) request = dba_elastic_request_new (statement->sql, NULL, error);
  g_autoptr (GString) body = NULL;
  g_autofree char *path = NULL;
  DbaJsonSpan query = { 0 };
  g_autoptr (DbaElasticReply) reply = NULL;

  if (request == NULL || request->action > DBA_ELASTIC_COUNT)
    return request != NULL;

  /* As it is written: what a string says is not JSON that the guard has seen. */
  query = dba_json_span_get (request->body, "query");
  if (query.length == 0)
    query = (DbaJsonSpan){ MATCH_ALL, strlen (MATCH_ALL) };

  body = dba_elastic_request_open_body (request, skipped);
  g_string_append_printf (body,
                          "\"size\":0,\"query\":{\"bool\":{\"filter\":%.*s,\"must\":{\"ids\":{"
                          "\"values\":[\"no such id\"]}}}}}",
                          (int) query.length, query.text);
  path = dba_elastic_build_path (dba_session_get_native (session), request->index, "/_search");
  reply = dba_elastic_ask (session, path, body->str, statement->timeout_ms, cancellable, error);

  return reply != NULL;
}

static gboolean
error_is_plain (const GError *error)
{
  static const char *const about_requests[] = { "action_request_validation_exception",
                                                "illegal_argument_exception",
                                                "index_not_found_exception",
                                                "named_object_not_found_exception",
                                                "parse_exception",
                                                "parsing_exception",
                                                "query_shard_exception",
                                                "too_many_buckets_exception",
                                                "x_content_parse_exception",
                                                NULL };
  const char *code = dba_error_get_engine_code (error);

  return code == NULL || g_strv_contains (about_requests, code);
}

const DbaAnalyzer dba_elastic_analyzer = {
  .parse = parse,
  .describe = dba_loose_describe,
  .trace_column = dba_elastic_trace_column,
  .error_is_plain = error_is_plain,
  .compile = compile,
};
