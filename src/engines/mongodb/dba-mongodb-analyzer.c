/* MongoDB has no read-only mode, so a command runs only if it, its options and its stages are all
 * known to read. The outline says nothing: dba-mongodb-trace.h follows the values. */

#include "engines/mongodb/dba-mongodb.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "engines/mongodb/dba-mongodb-trace.h"

#include <glib/gi18n.h>

#define QUERIES "find aggregate count distinct"
#define ABOUT_ONE "listIndexes collStats"
#define ABOUT_ALL "listCollections listDatabases dbStats"
#define ABOUT_NONE "ping buildInfo"

/* These tell of other people's work or of the machine, and are for the person alone. */
#define OWN_COMMANDS "serverStatus currentOp top hostInfo connectionStatus replSetGetStatus getLog"
#define OWN_STAGES "$currentOp $planCacheStats $listSessions $listLocalSessions $listSearchIndexes"

#define QUERY_OPTIONS                                                                              \
  "filter query projection pipeline key sort skip limit batchSize singleBatch cursor hint min "    \
  "max "                                                                                           \
  "let collation comment maxTimeMS allowDiskUse readConcern"

#define MAX_SUGGESTIONS 3

static gboolean
refuse_javascript (const char *name, GError **error)
{
  return dba_analysis_refuse (error, _ ("Use query and aggregation operators, such as $expr."),
                              _ ("%s runs JavaScript, which is not allowed"), name);
}

/* Whether it can turn values into the names of fields. Since 8.3, converting text parses JSON. */
static gboolean
makes_names (const char *key, DbaBson arguments)
{
  DbaBson to = dba_bson_get (arguments, "to");
  const char *type = dba_bson_as_text (dba_bson_is_document (to) ? dba_bson_get (to, "type") : to);

  if (!g_str_equal (key, "$convert"))
    return dba_bson_key_is_any (key, "$arrayToObject $toObject $toArray");

  return type == NULL || *type == '$' || dba_bson_key_is_any (type, "object array");
}

/* Wherever they stand, so that no way of nesting them need be foreseen. */
static gboolean
check_keys (DbaAnalysis *analysis, DbaBson value, GError **error)
{
  DBA_BSON_FOREACH (member, value)
    if (dba_bson_key_is_any (member.key, "$where $function $accumulator"))
      return refuse_javascript (member.key, error);
    else if (dba_bson_key_is_any (member.key, "$out $merge") || g_str_has_prefix (member.key, "$_"))
      return dba_analysis_refuse_statement (analysis, member.key, error);
    else if (analysis->intent != DBA_INTENT_OWN_READ && makes_names (member.key, member.value))
      return dba_analysis_refuse (
          error, _ ("Give a row for each value, with $group. Convert only to a named, plain type."),
          _ ("%s could make values into column names, which are not masked"), member.key);
    else if (!check_keys (analysis, member.value, error))
      return FALSE;

  return TRUE;
}

static gboolean
fail_on_stage (DbaAnalysis *analysis, const char *name, GError **error)
{
  const char *meant = dba_mongodb_stage_find_near (name);

  if (meant == NULL && *name == '$')
    return dba_analysis_refuse_statement (analysis, name, error);

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("There is no stage “%s”"), name);
  if (meant != NULL)
    dba_error_set_hint (error, _ ("Did you mean %s?"), meant);
  else
    dba_error_set_hint (error, _ ("A filter goes in a stage of its own: {$match: {…}}."));
  return FALSE;
}

static gboolean
check_pipeline (DbaAnalysis *analysis, DbaBson pipeline, GError **error)
{
  DBA_BSON_FOREACH (item, pipeline)
    DBA_BSON_FOREACH (stage, item.value)
      {
        if (!dba_mongodb_stage_is_known (stage.key)
            && !(analysis->intent == DBA_INTENT_OWN_READ
                 && dba_bson_key_is_any (stage.key, OWN_STAGES)))
          return fail_on_stage (analysis, stage.key, error);

        DBA_BSON_FOREACH (argument, stage.value)
          if ((g_str_equal (stage.key, "$facet")
               || (dba_bson_key_is_any (stage.key, "$lookup $unionWith")
                   && g_str_equal (argument.key, "pipeline")))
              && !check_pipeline (analysis, argument.value, error))
            return FALSE;
      }

  return TRUE;
}

static gboolean
check_command (DbaAnalysis *analysis, DbaBson command, GError **error)
{
  const char *name = dba_bson_get_first_key (command) ?: "explain";

  if (dba_bson_key_is_any (name, "mapReduce mapreduce eval $eval"))
    return refuse_javascript (name, error);
  if (dba_bson_key_is_any (name, ABOUT_ONE " " ABOUT_ALL " " ABOUT_NONE)
      || (analysis->intent == DBA_INTENT_OWN_READ && dba_bson_key_is_any (name, OWN_COMMANDS)))
    return TRUE;
  if (!dba_bson_key_is_any (name, QUERIES))
    return dba_analysis_refuse_statement (analysis, name, error);

  DBA_BSON_FOREACH (option, command)
    if (!g_str_equal (option.key, name) && !dba_bson_key_is_any (option.key, QUERY_OPTIONS))
      return dba_analysis_refuse (error, _ ("Leave it out."),
                                  _ ("The option “%s” of %s is not allowed"), option.key, name);

  return check_pipeline (analysis, dba_bson_get (command, "pipeline"), error);
}

static const DbaAddress *
get_address (DbaAnalysis *analysis)
{
  return dba_mongodb_client_get_address (dba_session_get_native (analysis->session));
}

static gboolean
is_foreign (DbaAnalysis *analysis, const char *database)
{
  const DbaAddress *address = get_address (analysis);

  return !dba_mongodb_spans_databases (address) && !g_str_equal (database, address->database);
}

static void
check_listing (DbaMongodbTrace *trace, const char *name)
{
  if (trace->analysis->in_scope != NULL)
    dba_analysis_refuse (&trace->error, _ ("Use the tables that are listed."),
                         _ ("“%s” could tell of tables that are out of scope"), name);
  else if (!g_str_equal (name, "listDatabases") && is_foreign (trace->analysis, trace->database))
    dba_analysis_refuse (&trace->error, _ ("Connect to it, or name it in the scope."),
                         _ ("“%s” is another database"), trace->database);
}

/* In its key, a number may be a place in an array, and so leads anywhere within that. */
static DbaMongodbFlow *
trace_distinct (DbaMongodbTrace *trace, DbaMongodbFlow *documents, DbaBson command)
{
  const char *key = dba_mongodb_trace_name (trace, dba_bson_get (command, "key"), "key");
  g_auto (GStrv) parts = g_regex_split_simple ("\\.[0-9]+(?:\\.|$)", key, 0, 0);
  DbaMongodbFlow *values = dba_mongodb_trace_field (trace, documents, parts[0] ?: "");

  if (g_strcmp0 (parts[0], key) != 0)
    values = dba_mongodb_flow_blend (trace->flows, values);

  return dba_mongodb_flow_set (trace->flows, NULL, key, values);
}

static DbaMongodbFlow *
trace_query (DbaMongodbTrace *trace, const char *name, DbaBson command)
{
  DbaBson subject = dba_bson_get (command, name);
  gboolean is_pipeline = g_str_equal (name, "aggregate");
  DbaMongodbFlow *documents = is_pipeline && dba_bson_as_int (subject, 0) == 1
                                  ? NULL
                                  : dba_mongodb_trace_open (trace, NULL, subject);
  DBA_MONGODB_IN_STAGE (in, documents, NULL);

  dba_mongodb_trace_filter (trace, documents, dba_bson_get (command, "filter"), &in);
  dba_mongodb_trace_filter (trace, documents, dba_bson_get (command, "query"), &in);
  DBA_BSON_FOREACH (key, dba_bson_get (command, "sort"))
    if (*key.key != '$' && !dba_bson_is_document (key.value))
      dba_mongodb_trace_field (trace, documents, key.key);

  if (is_pipeline)
    return dba_mongodb_trace_pipeline (trace, documents, dba_bson_get (command, "pipeline"), NULL);
  if (g_str_equal (name, "find"))
    return dba_mongodb_trace_projection (trace, documents, dba_bson_get (command, "projection"),
                                         NULL);

  return g_str_equal (name, "distinct") ? trace_distinct (trace, documents, command) : NULL;
}

static void
free_trace (gpointer data)
{
  DbaMongodbTrace *trace = data;

  g_clear_error (&trace->error);
  dba_mongodb_flows_free (trace->flows);
  g_free (trace);
}

static gboolean
trace_command (DbaAnalysis *analysis, const char *database, DbaBson command, gboolean is_explained,
               GError **error)
{
  const char *name = dba_bson_get_first_key (command);
  DbaMongodbTrace *trace = g_new0 (DbaMongodbTrace, 1);
  DbaMongodbFlow *result = NULL;

  *trace = (DbaMongodbTrace){ analysis, database,
                              dba_mongodb_get_default_database (get_address (analysis)),
                              .flows = dba_mongodb_flows_new () };
  analysis->notes = trace;
  analysis->free_notes = free_trace;

  if (dba_bson_key_is_any (name, ABOUT_ALL))
    check_listing (trace, name);
  else if (!dba_bson_key_is_any (name, ABOUT_NONE))
    result = trace_query (trace, name, command);

  trace->database = trace->usual_database = NULL;
  if (!dba_mongodb_trace_goes_on (trace))
    {
      g_propagate_error (error, g_steal_pointer (&trace->error));
      return FALSE;
    }

  dba_mongodb_flow_collect (trace->flows, result, analysis->reads);
  trace->result = is_explained ? NULL : result;
  analysis->gives_rows = !is_explained && dba_bson_key_is_any (name, QUERIES);
  return TRUE;
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (analysis->session, 0, analysis->cancellable);
  g_autoptr (DbaMongodbCommand) command =
      dba_mongodb_prepare (client, &(DbaStatement){ tokens->sql }, error);
  gboolean is_explained = command != NULL && dba_mongodb_command_is (command, "explain");
  DbaBson body;

  if (command == NULL || !check_keys (analysis, dba_bson_of (command->body), error))
    return NULL;

  body = is_explained ? dba_mongodb_command_get (command, "explain") : dba_bson_of (command->body);
  if (!check_command (analysis, body, error)
      || (analysis->intent != DBA_INTENT_OWN_READ
          && !trace_command (analysis, command->database, body, is_explained, error)))
    return NULL;

  return dba_node_new (DBA_NODE_QUERY);
}

/* It suggests only what is in scope. */
static void
fail_to_find (DbaAnalysis *analysis, DbaMongodbClient *client, const char *database,
              const char *name, GError **error)
{
  const char *usual = dba_mongodb_get_default_database (get_address (analysis));
  g_autoptr (GPtrArray) names = dba_mongodb_list_collections (client, database, NULL);
  g_autoptr (GPtrArray) near = NULL;
  g_autofree char *list = NULL;

  for (guint i = names != NULL && analysis->in_scope != NULL ? names->len : 0; i-- > 0;)
    if (!analysis->in_scope (database, names->pdata[i], g_str_equal (database, usual),
                             analysis->scope_data))
      g_ptr_array_remove_index (names, i);

  near = names != NULL ? dba_spelling_find_near (name, names, MAX_SUGGESTIONS) : g_ptr_array_new ();
  g_ptr_array_add (near, NULL);
  list = g_strjoinv (", ", (char **) near->pdata);

  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("The database “%s” has no collection “%s”"),
               database, name);
  if (*list != '\0')
    dba_error_set_hint (error, _ ("Similar names: %s."), list);
  else
    dba_error_set_hint (error,
                        _ ("One in another database is db.getSiblingDB(\"name\").collection."));
}

/* The server's own hold passwords, other people's queries and, in the oplog, every write. */
static gboolean
check_name (const char *database, const char *name, GError **error)
{
  if (!dba_bson_key_is_any (database, "admin config local") && !g_str_has_prefix (name, "system.")
      && strchr (name, '$') == NULL && strchr (database, '.') == NULL)
    return TRUE;

  return dba_analysis_refuse (
      error,
      _ ("Read a collection of data. One in another database is "
         "db.getSiblingDB(\"name\").collection."),
      _ ("“%s.%s” is the server’s own, and may hold anyone’s values or secrets"), database, name);
}

static DbaRelation *
describe (DbaAnalysis *analysis, const char *schema, const char *name, GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (analysis->session, 0, analysis->cancellable);
  const char *usual = dba_mongodb_get_default_database (get_address (analysis));
  const char *database = schema ?: usual;
  g_autoptr (DbaRelation) relation = dba_relation_new (database, name);
  g_autoptr (GPtrArray) found = NULL;
  DbaMongodbSample *sample = NULL;
  DbaBson options;

  relation->is_default = g_str_equal (database, usual);
  relation->is_foreign = is_foreign (analysis, database);
  if (!check_name (database, name, error))
    return NULL;

  /* The analysis refuses these, so nothing of them is read. */
  if (analysis->in_scope != NULL
          ? !analysis->in_scope (database, name, relation->is_default, analysis->scope_data)
          : relation->is_foreign)
    return g_steal_pointer (&relation);

  if ((found = dba_mongodb_describe_collections (client, database, name, error)) == NULL)
    return NULL;
  if (found->len == 0)
    {
      fail_to_find (analysis, client, database, name, error);
      return NULL;
    }

  options = dba_bson_get (dba_bson_of (found->pdata[0]), "options");
  if (g_strcmp0 (dba_bson_get_text (dba_bson_of (found->pdata[0]), "type"), "view") != 0)
    sample = dba_mongodb_sample_take (client, database, name, FALSE, error);
  else if (!dba_bson_exists (options))
    dba_analysis_refuse (error, _ ("Let the account list the database’s collections."),
                         _ ("What the view “%s” reads cannot be checked"), name);
  else
    check_keys (analysis, options, error);
  if (*error != NULL)
    return NULL;

  dba_mongodb_flows_add_source (((DbaMongodbTrace *) analysis->notes)->flows, relation,
                                dba_bson_dup (options), sample);
  return g_steal_pointer (&relation);
}

static void
trace_column (DbaAnalysis *analysis, const char *name, GHashTable *origins)
{
  DbaMongodbTrace *trace = analysis->notes;

  if (trace != NULL && trace->result != NULL)
    dba_mongodb_flow_collect_column (trace->flows, trace->result, name, origins);
}

/* The codes of mistakes in the text. A failure on a document has others, and may quote it. */
static gboolean
error_is_plain (const GError *error)
{
  const char *code = dba_error_get_engine_code (error);

  return code == NULL
         || dba_bson_key_is_any (code, "13 26 59 168 15947 15952 16020 17276 31250 31253 31254 "
                                       "31325 40234 40323 40324 40414 40415")
         || g_str_has_prefix (error->message, "unknown operator: $")
         || g_str_has_prefix (error->message, "unknown top level operator: $");
}

static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  DbaMongodbClient *client = dba_mongodb_borrow (session, statement->timeout_ms, cancellable);
  g_autoptr (DbaMongodbCommand) command = dba_mongodb_prepare (client, statement, error);
  const char *name = command != NULL ? dba_mongodb_command_get_collection (command) : NULL;
  g_autoptr (GPtrArray) found = NULL;
  g_autoptr (bson_t) plan = NULL;

  if (name == NULL || !dba_mongodb_command_is (command, QUERIES))
    return command != NULL;

  found = dba_mongodb_describe_collections (client, command->database, name, error);
  if (found != NULL && found->len == 0)
    g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("The database “%s” has no collection “%s”"),
                 command->database, name);
  else if (found != NULL)
    plan = dba_mongodb_explain (client, command, FALSE, error);

  return plan != NULL;
}

const DbaAnalyzer dba_mongodb_analyzer = {
  .parse = parse,
  .describe = describe,
  .trace_column = trace_column,
  .error_is_plain = error_is_plain,
  .compile = compile,
  .append_grants = dba_mongodb_append_grants,
};
