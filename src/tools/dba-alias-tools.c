/* Names and arguments that other agents' prompts and programs already use, for tools that our own
 * model has under its own. "driver" and "credentials" are read by src/serve/dba-caller.c. */

#include "tools/dba-alias-tools.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

static const DbaParam query_params[] = {
  { "query", DBA_PARAM_STRING, "The statement, in the engine's own language", .required = TRUE },
  { "params", DBA_PARAM_JSON, "Values for the statement's :name placeholders" },
  { DBA_DRIVER_PARAM },
  { DBA_CREDENTIALS_PARAM },
  { 0 },
};

static gboolean
run_with_query (const char *name, const DbaInvocation *call, GError **error)
{
  dba_json_set_string (call->arguments, "sql", dba_json_get_string (call->arguments, "query"));

  return dba_tools_find (name)->run (call, error);
}

static gboolean
run_validate (const DbaInvocation *call, GError **error)
{
  return run_with_query ("validate_query", call, error);
}

const DbaTool dba_validate_database_query_tool = {
  .name = "validate_database_query",
  .description = "Have the engine check a statement for mistakes, without running it.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { "query", DBA_PARAM_STRING, "The statement", .required = TRUE },
                                { DBA_DRIVER_PARAM },
                                { DBA_CREDENTIALS_PARAM },
                                { 0 } },
  .run = run_validate,
  .only_for_outsiders = TRUE,
};

static gboolean
run_execute (const DbaInvocation *call, GError **error)
{
  return run_with_query ("query", call, error);
}

const DbaTool dba_execute_database_query_tool = {
  .name = "execute_database_query",
  .description = "Run one read-only statement, with bound values, and get its rows.",
  .access = DBA_ACCESS_ROWS,
  .params = query_params,
  .run = run_execute,
  .only_for_outsiders = TRUE,
};

static gboolean
run_fetch (const DbaInvocation *call, GError **error)
{
  return run_with_query ("fetch_row", call, error);
}

const DbaTool dba_fetch_database_row_tool = {
  .name = "fetch_database_row",
  .description = "Get only the first row of a read-only statement, with bound values.",
  .access = DBA_ACCESS_ROWS,
  .params = query_params,
  .run = run_fetch,
  .only_for_outsiders = TRUE,
};

static gboolean
run_search (const DbaInvocation *call, GError **error)
{
  return dba_tools_find ("search_tables")->run (call, error);
}

const DbaTool dba_search_database_schema_tool = {
  .name = "search_database_schema",
  .description = "The same as search_tables.",
  .access = DBA_ACCESS_READ,
  .params = (const DbaParam[]){ { "query", DBA_PARAM_STRING, "A few words" },
                                { "limit", DBA_PARAM_INTEGER, "How many tables" },
                                { 0 } },
  .run = run_search,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

static gboolean
run_describe (const DbaInvocation *call, GError **error)
{
  return dba_tools_find ("describe_table")->run (call, error);
}

const DbaTool dba_get_table_info_tool = {
  .name = "get_table_info",
  .description = "The same as describe_table.",
  .access = DBA_ACCESS_READ,
  .params =
      (const DbaParam[]){ { "table", DBA_PARAM_STRING, "The table", .required = TRUE }, { 0 } },
  .run = run_describe,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};

static gboolean
run_query (const DbaInvocation *call, GError **error)
{
  if (json_object_has_member (call->arguments, "sql"))
    return dba_tools_find ("query")->run (call, error);
  if (json_object_has_member (call->arguments, "query"))
    return run_execute (call, error);

  return dba_fail_usage (error, "The argument \"sql\" is missing.");
}

const DbaTool dba_query_database_tool = {
  .name = "query_database",
  .description = "The same as query.",
  .access = DBA_ACCESS_ROWS,
  .params = (const DbaParam[]){ { "sql", DBA_PARAM_STRING, "The statement" },
                                { "query", DBA_PARAM_STRING, "Another name for sql" },
                                { 0 } },
  .run = run_query,
  .only_for_outsiders = TRUE,
  .only_by_name = TRUE,
};
