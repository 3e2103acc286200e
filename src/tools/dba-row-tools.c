/* The tools that read or change rows. Every statement goes through the guard. */

#include "tools/dba-tool-private.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-catalog-queries.h"
#include "table/dba-chart.h"
#include "tools/dba-binding.h"

#define DEFAULT_SAMPLE_ROWS 5

static DbaGuardRequest
begin_request (const DbaInvocation *call, const char *sql)
{
  DbaGuardRequest request = dba_tool_context_make_request (call->context, sql);

  request.unmask = dba_json_get_boolean (call->arguments, "unmask", FALSE);
  call->result->sql = g_strdup (sql);

  return request;
}

static gboolean
read_rows (const DbaInvocation *call, const char *sql, GError **error)
{
  const char *values = dba_json_get_string (call->arguments, "params");
  DbaGuardRequest request = begin_request (call, sql);
  DbaToolResult *result = call->result;
  g_auto (DbaBinding) binding = { 0 };
  g_autoptr (DbaReading) reading = NULL;
  g_autofree char *table = NULL;
  GError *failure = NULL;

  if (values != NULL && !dba_binding_init (&binding, call->guard, &request, values, error))
    return FALSE;

  reading = dba_guard_read (call->guard, &request, call->cancellable, &failure);
  result->advice = dba_repair_advise (call, reading != NULL ? reading->sql : sql, failure,
                                      reading != NULL ? reading->model_rows : NULL);
  if (reading == NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  table = dba_reading_to_text (reading, dba_tool_context_get_max_bytes (call->context));
  if (g_str_equal (reading->sql, request.sql))
    result->text = g_steal_pointer (&table);
  else
    result->text =
        g_strdup_printf ("The person changed the statement to:\n%s\n\n%s", reading->sql, table);

  dba_tool_result_set_reading (result, reading);

  return TRUE;
}

static gboolean
run_query (const DbaInvocation *call, GError **error)
{
  return read_rows (call, dba_json_get_string (call->arguments, "sql"), error);
}

const DbaTool dba_query_tool = {
  .name = "query",
  .description = "Run one read-only SQL statement and get its rows.",
  .access = DBA_ACCESS_ROWS,
  .essential = TRUE,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The statement", .required = TRUE },
          { "unmask", DBA_PARAM_BOOLEAN,
            "Ask the person to show you personal data. Rarely needed" },
          { 0 },
      },
  .run = run_query,
};

static gboolean
run_fetch_row (const DbaInvocation *call, GError **error)
{
  DbaToolContext context = *call->context;
  DbaInvocation single = *call;
  DbaToolResult *result = call->result;

  context.data_limit = context.max_rows = 1;
  single.context = &context;
  if (!run_query (&single, error))
    return FALSE;

  /* The row itself stays in the rows, where its numbers keep their digits. */
  result->data = json_object_new ();
  result->data_is_masked = TRUE;
  dba_json_set_string (result->data, "driver", result->driver);
  json_object_set_boolean_member (result->data, "found", dba_result_get_n_rows (result->rows) > 0);
  json_object_set_double_member (result->data, "execution_time_ms",
                                 MAX (dba_result_get_elapsed_us (result->rows), 0) / 1000.0);

  return TRUE;
}

const DbaTool dba_fetch_row_tool = {
  .name = "fetch_row",
  .description = "Look up one record: get only the first row of a read-only statement.",
  .access = DBA_ACCESS_ROWS,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The statement", .required = TRUE },
          { 0 },
      },
  .run = run_fetch_row,
};

static gboolean
run_sample_rows (const DbaInvocation *call, GError **error)
{
  const DbaTable *table = NULL;
  g_autoptr (DbaCatalog) catalog = dba_invocation_load_table (call, &table, error);
  gint64 limit = dba_json_get_int (call->arguments, "limit", 0) ?: DEFAULT_SAMPLE_ROWS;
  DbaToolContext context = *call->context;
  DbaInvocation limited = *call;
  g_autofree char *sql = NULL;

  if (catalog == NULL)
    return FALSE;

  /* Not every source can be told to stop. */
  if (catalog->dialect->limit_style == DBA_LIMIT_NONE)
    context.data_limit = limit;
  limited.context = &context;
  sql = dba_catalog_dup_rows_query (catalog, table, NULL, limit);

  return read_rows (&limited, sql, error);
}

const DbaTool dba_sample_rows_tool = {
  .name = "sample_rows",
  .description = "See the first rows of a table, to learn how its values are written.",
  .access = DBA_ACCESS_ROWS,
  .params =
      (const DbaParam[]){
          { "table", DBA_PARAM_STRING, "The table or view", .required = TRUE },
          { "limit", DBA_PARAM_INTEGER, "How many rows; 5 by default" },
          { "unmask", DBA_PARAM_BOOLEAN,
            "Ask the person to show you personal data. Rarely needed" },
          { 0 },
      },
  .run = run_sample_rows,
};

static gboolean
borrow_last_rows (const DbaInvocation *call, GError **error)
{
  const DbaToolResult *last = call->context->last_rows;
  DbaToolResult *result = call->result;

  if (last == NULL)
    return dba_fail_usage (error, "There are no rows to draw yet. Give the statement in \"sql\".");

  g_free (result->database);
  g_free (result->driver);
  result->database = g_strdup (last->database);
  result->driver = g_strdup (last->driver);
  result->sql = g_strdup (last->sql);
  result->rows = g_object_ref (last->rows);

  return TRUE;
}

/* The model names columns and never gives a number, so a chart shows only what the engine said. */
static gboolean
run_chart (const DbaInvocation *call, GError **error)
{
  const char *sql = dba_json_get_string (call->arguments, "sql");
  DbaToolResult *result = call->result;
  g_autoptr (DbaChart) chart = NULL;
  g_autofree char *rows = NULL;

  if (!(sql != NULL ? read_rows (call, sql, error) : borrow_last_rows (call, error)))
    return FALSE;

  chart = dba_chart_new (result->rows, call->arguments, call->cancellable, error);
  if (chart == NULL)
    return FALSE;

  rows = g_steal_pointer (&result->text);
  result->chart = dba_chart_dup_wishes (chart);
  result->text = g_strdup_printf ("The person now sees a %s chart.\n%s",
                                  dba_json_get_string (result->chart, "kind"), rows ?: "");

  return TRUE;
}

const DbaTool dba_chart_tool = {
  .name = "chart",
  .description = "Show the person a chart of a query's rows. Name columns of the result; what you "
                 "leave out is chosen from its shape.",
  .access = DBA_ACCESS_ROWS,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING,
            "A read-only statement; by default, the last query's rows are drawn" },
          { "kind", DBA_PARAM_STRING, "The kind of chart",
            .choices = (const char *const[]){ "bar", "line", "area", "scatter", "pie", "histogram",
                                              NULL } },
          { "x", DBA_PARAM_STRING, "The column of categories, times or numbers along the bottom" },
          { "y", DBA_PARAM_STRINGS, "The numeric columns to draw" },
          { "series", DBA_PARAM_STRING,
            "A column whose values split the rows into several series" },
          { "title", DBA_PARAM_STRING, "A short title" },
          { 0 },
      },
  .run = run_chart,
  .needs_conversation = TRUE,
};

static gboolean
run_execute (const DbaInvocation *call, GError **error)
{
  DbaGuardRequest request = begin_request (call, dba_json_get_string (call->arguments, "sql"));
  gint64 n_affected = 0;

  if (!dba_guard_write (call->guard, &request, &n_affected, call->cancellable, error))
    return FALSE;

  call->result->text =
      g_strdup_printf ("Committed. Rows affected: %" G_GINT64_FORMAT ".", n_affected);
  call->result->data = json_object_new ();
  json_object_set_int_member (call->result->data, "rows_affected", n_affected);

  return TRUE;
}

const DbaTool dba_execute_tool = {
  .name = "execute",
  .description =
      "Run one INSERT, UPDATE or DELETE that the person asked for. They see it, with the "
      "rows that it would touch, and approve it first.",
  .access = DBA_ACCESS_WRITE,
  .essential = TRUE,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The statement", .required = TRUE },
          { 0 },
      },
  .run = run_execute,
};
