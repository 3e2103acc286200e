/* The names by which other programs search and query what is not SQL. Each is search_tables or
 * query with other arguments, and runs on whichever database is named. */

#include "tools/dba-tool.h"

#include "base/dba-json.h"

static const DbaParam search_params[] = {
  { "search_term", DBA_PARAM_STRING, "A few words" },
  { "limit", DBA_PARAM_INTEGER, "How many to find" },
  { 0 },
};

static const DbaParam query_params[] = {
  { "query", DBA_PARAM_STRING, "The statement", .required = TRUE },
  { "limit", DBA_PARAM_INTEGER, "How many rows at most" },
  { "timeout", DBA_PARAM_INTEGER, "Seconds at most" },
  { 0 },
};

static const DbaParam body_params[] = {
  { "dsl_dict", DBA_PARAM_JSON, "The body of a search", .required = TRUE },
  { "limit", DBA_PARAM_INTEGER, "How many rows at most" },
  { "timeout", DBA_PARAM_INTEGER, "Seconds at most" },
  { 0 },
};

static gboolean
run_search (const DbaInvocation *call, GError **error)
{
  dba_json_set_string (call->arguments, "query",
                       dba_json_get_string (call->arguments, "search_term"));

  return dba_tools_find ("search_tables")->run (call, error);
}

/* A caller can lower a limit, and never raise one. */
static gboolean
run_query (const DbaInvocation *call, GError **error)
{
  guint64 limit = dba_json_get_int (call->arguments, "limit", 0);
  guint64 timeout_ms = dba_json_get_int (call->arguments, "timeout", 0) * 1000;
  DbaToolContext context = *call->context;
  DbaInvocation limited = *call;

  if (limit > 0)
    context.data_limit = MIN (limit, context.data_limit ?: limit);
  if (timeout_ms > 0)
    context.timeout_ms = MIN (timeout_ms, context.timeout_ms ?: DBA_DEFAULT_TIMEOUT_MS);
  limited.context = &context;

  dba_json_set_string (call->arguments, "sql",
                       dba_json_get_string (call->arguments, "query")
                           ?: dba_json_get_string (call->arguments, "dsl_dict"));
  return dba_tools_find ("query")->run (&limited, error);
}

#define ALIAS(alias, original, alias_access, alias_params, alias_run)                              \
  {                                                                                                \
    .name = (alias), .description = "The same as " original ".", .access = (alias_access),         \
    .params = (alias_params), .run = (alias_run), .only_for_outsiders = TRUE, .only_by_name = TRUE \
  }
#define SEARCH(alias) ALIAS (alias, "search_tables", DBA_ACCESS_READ, search_params, run_search)
#define QUERY(alias, params) ALIAS (alias, "query", DBA_ACCESS_ROWS, params, run_query)

const DbaTool dba_search_collections_tool = SEARCH ("search_collections");
const DbaTool dba_search_indices_tool = SEARCH ("search_indices");
const DbaTool dba_search_measurements_tool = SEARCH ("search_measurements");
const DbaTool dba_execute_mql_tool = QUERY ("execute_mql", query_params);
const DbaTool dba_execute_flux_query_tool = QUERY ("execute_flux_query", query_params);
const DbaTool dba_execute_dsl_tool = QUERY ("execute_dsl", body_params);
