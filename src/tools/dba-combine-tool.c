/* One question across several databases: their rows meet in a private SQLite database. */

#include "tools/dba-combine-tool.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "guard/dba-combination.h"
#include "sql/dba-tokens.h"
#include "tools/dba-tool-private.h"

#define RESULT_PREFIX "result_"
#define MAX_SOURCE_ROWS 1000000
#define MAX_INPUTS 16

typedef struct
{
  const DbaInvocation *call;
  GArray *inputs;      /* of DbaInput */
  GPtrArray *readings; /* which own the rows of the sources */
  GStringChunk *names;
} Gathered;

void
dba_combine_name_result (const DbaToolContext *context, DbaToolResult *result)
{
  g_autofree char *text = result->text;

  result->text = g_strdup_printf ("From \"%s\", kept as " RESULT_PREFIX "%u:\n%s", result->database,
                                  context->results->len + 1, text);
}

static gboolean
has_input (Gathered *self, const char *table)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (g_ascii_strcasecmp (g_array_index (self->inputs, DbaInput, i).table, table) == 0)
      return TRUE;

  return FALSE;
}

static gboolean
check_room (Gathered *self, GError **error)
{
  return self->inputs->len < MAX_INPUTS
         || dba_fail_usage (error, "At most %d tables can be combined.", MAX_INPUTS);
}

static gboolean
add_source (Gathered *self, JsonObject *source, GError **error)
{
  const DbaToolContext *context = self->call->context;
  const char *database = dba_json_get_string (source, "database");
  DbaInput input = { dba_json_get_string (source, "table"),
                     dba_guards_find (context->guards, database) };
  DbaGuardRequest request = { dba_json_get_string (source, "sql"), .data_limit = MAX_SOURCE_ROWS,
                              .approver = context->approver, .timeout_ms = context->timeout_ms };
  DbaReading *reading = NULL;

  if (!check_room (self, error))
    return FALSE;
  if (input.guard == NULL)
    return dba_fail_usage (error, "There is no database named \"%s\".", database);
  if (!g_regex_match_simple ("^[A-Za-z_][A-Za-z0-9_]*\\z", input.table, 0, 0))
    return dba_fail_usage (error, "Name a source's table with letters, digits and _ only.");
  if (has_input (self, input.table))
    return dba_fail_usage (error, "Two sources are named %s.", input.table);

  if ((reading = dba_guard_read (input.guard, &request, self->call->cancellable, error)) == NULL)
    {
      g_prefix_error (error, "%s, from \"%s\": ", input.table, database);
      return FALSE;
    }

  g_ptr_array_add (self->readings, reading);
  input.sql = reading->sql;
  input.rows = reading->rows;
  g_array_append_val (self->inputs, input);
  return TRUE;
}

static gboolean
add_result (Gathered *self, const char *table, guint64 number, GError **error)
{
  GPtrArray *results = self->call->context->results;
  const DbaToolResult *result =
      results != NULL && number <= results->len ? results->pdata[number - 1] : NULL;
  DbaInput input = { g_string_chunk_insert (self->names, table) };

  /* It may be the name of a column, and SQLite will say if it is nothing. */
  if (result == NULL)
    return TRUE;
  if (result->rows == NULL)
    return dba_fail_usage (error, "The rows of %s were not kept. Run its query again.", table);
  if ((input.guard = dba_guards_find (self->call->context->guards, result->database)) == NULL)
    return dba_fail_usage (error,
                           "%s is from \"%s\", which is not a database of this conversation.",
                           table, result->database);

  input.sql = result->sql;
  input.rows = result->rows;
  if (!check_room (self, error))
    return FALSE;

  g_array_append_val (self->inputs, input);
  return TRUE;
}

/* Those that the statement names. */
static gboolean
add_results (Gathered *self, const char *sql, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (DBA_DIALECT_ANY_NAMES, sql, error);

  for (guint i = 0; tokens != NULL && i < tokens->length; i++)
    {
      g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, i), tokens->dialect);
      g_autofree char *lower = g_ascii_strdown (name, -1);
      guint64 number = 0;

      if (dba_token_is_name (dba_tokens_get (tokens, i)) && g_str_has_prefix (lower, RESULT_PREFIX)
          && g_ascii_string_to_unsigned (lower + strlen (RESULT_PREFIX), 10, 1, G_MAXUINT, &number,
                                         NULL)
          && !has_input (self, lower) && !add_result (self, lower, number, error))
        return FALSE;
    }

  return tokens != NULL;
}

static gboolean
gather (Gathered *self, GError **error)
{
  JsonArray *sources = dba_json_get_array (self->call->arguments, "sources");

  if (!add_results (self, self->call->result->sql, error))
    return FALSE;
  for (guint i = 0; i < dba_json_array_get_length (sources); i++)
    if (!add_source (self, dba_json_array_get_object (sources, i), error))
      return FALSE;

  return self->inputs->len > 0
         || dba_fail_usage (error,
                            "The statement names no earlier result, and there are no sources.");
}

/* Says where each table came from: to the model with its columns, and to the person in the data. */
static void
describe_inputs (Gathered *self, GString *text)
{
  JsonArray *inputs = dba_json_add_array (self->call->result->data = json_object_new (), "inputs");

  for (guint i = 0; i < self->inputs->len; i++)
    {
      const DbaInput *input = &g_array_index (self->inputs, DbaInput, i);
      JsonObject *described = dba_json_array_add_object (inputs);

      dba_json_set_string (described, "table", input->table);
      dba_json_set_string (described, "database", dba_guard_get_name (input->guard));
      dba_json_set_string (described, "sql", input->sql);
      json_object_set_int_member (described, "rows", dba_result_get_n_rows (input->rows));

      g_string_append_printf (text, "%s (", input->table);
      for (guint k = 0; k < dba_result_get_n_columns (input->rows); k++)
        g_string_append_printf (text, "%s%s", k > 0 ? ", " : "",
                                dba_result_get_columns (input->rows)[k].name);
      g_string_append_printf (text, ") is from \"%s\".\n", dba_guard_get_name (input->guard));
    }
}

static gboolean
read_combined (const DbaInvocation *call, DbaGuard *guard, GString *text, GError **error)
{
  const DbaToolContext *context = call->context;
  DbaToolResult *result = call->result;
  DbaGuardRequest request = dba_tool_context_make_request (context, result->sql);
  g_autoptr (DbaReading) reading = dba_guard_read (guard, &request, call->cancellable, error);
  g_autofree char *table = NULL;

  result->database = g_strdup (dba_guard_get_name (guard));
  result->driver = g_strdup (dba_guard_get_engine (guard)->id);
  if (reading == NULL)
    {
      result->advice = g_strdup (text->str);
      return FALSE;
    }

  if (!g_str_equal (reading->sql, result->sql))
    g_string_append_printf (text, "The person changed the statement to:\n%s\n\n", reading->sql);
  table = dba_reading_to_text (reading, dba_tool_context_get_max_bytes (context));
  result->text = g_strconcat (text->str, table, NULL);

  dba_tool_result_set_reading (result, reading);
  return TRUE;
}

static gboolean
run_combine (const DbaInvocation *call, GError **error)
{
  g_autoptr (GArray) inputs = g_array_new (FALSE, FALSE, sizeof (DbaInput));
  g_autoptr (GPtrArray) readings =
      g_ptr_array_new_with_free_func ((GDestroyNotify) dba_reading_free);
  g_autoptr (GStringChunk) names = g_string_chunk_new (64);
  Gathered self = { call, inputs, readings, names };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (DbaGuard) guard = NULL;

  call->result->sql = g_strdup (dba_json_get_string (call->arguments, "sql"));
  if (!gather (&self, error))
    return FALSE;

  describe_inputs (&self, text);
  guard =
      dba_combination_new ((DbaInput *) inputs->data, inputs->len, text, call->cancellable, error);
  if (guard == NULL && g_error_matches (*error, DBA_ERROR, DBA_ERROR_USAGE))
    dba_error_set_hint (error,
                        "Let its database group or filter the rows first, or give its query in "
                        "\"sources\", which takes up to %d rows.",
                        MAX_SOURCE_ROWS);

  return guard != NULL && read_combined (call, guard, text, error);
}

const DbaTool dba_combine_tool = {
  .name = "combine",
  .description =
      "Join rows from different databases with one SQLite SELECT. Its tables are the whole rows of "
      "earlier queries (result_1, result_2, ...) and any sources. Compare times through "
      "datetime(), as engines spell them differently.",
  .access = DBA_ACCESS_ROWS,
  .needs_no_database = TRUE,
  .needs_several = TRUE,
  .needs_conversation = TRUE,
  .params =
      (const DbaParam[]){
          { "sql", DBA_PARAM_STRING, "The SQLite statement", .required = TRUE },
          { "sources", DBA_PARAM_OBJECTS, "Queries to run first, each of which becomes a table" },
          { "sources.table", DBA_PARAM_STRING, "A name for its rows", .required = TRUE },
          { "sources.database", DBA_PARAM_STRING, "Where it runs", .required = TRUE },
          { "sources.sql", DBA_PARAM_STRING, "A read-only query in that database's own language",
            .required = TRUE },
          { 0 },
      },
  .run = run_combine,
};
