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

const DbaTool dba_search_collections_tool = {
  .name = "search_collections",
  .description = "The same as search_tables.",
  .access = DBA_ACCESS_READ,
  .params = search_params,
  .run = run_search,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

const DbaTool dba_search_indices_tool = {
  .name = "search_indices",
  .description = "The same as search_tables.",
  .access = DBA_ACCESS_READ,
  .params = search_params,
  .run = run_search,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

const DbaTool dba_search_measurements_tool = {
  .name = "search_measurements",
  .description = "The same as search_tables.",
  .access = DBA_ACCESS_READ,
  .params = search_params,
  .run = run_search,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

const DbaTool dba_execute_mql_tool = {
  .name = "execute_mql",
  .description = "The same as query.",
  .access = DBA_ACCESS_ROWS,
  .params = query_params,
  .run = run_query,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

const DbaTool dba_execute_flux_query_tool = {
  .name = "execute_flux_query",
  .description = "The same as query.",
  .access = DBA_ACCESS_ROWS,
  .params = query_params,
  .run = run_query,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

const DbaTool dba_execute_dsl_tool = {
  .name = "execute_dsl",
  .description = "The same as query.",
  .access = DBA_ACCESS_ROWS,
  .params = body_params,
  .run = run_query,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};
