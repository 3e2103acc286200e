/* A response as JSON. Its rows are written by hand, so that numbers keep their digits. */

#include "agent/dba-response.h"

#include "base/dba-json.h"
#include "table/dba-row-writer.h"

static void
append_rows (GString *json, DbaResult *rows, const char *format)
{
  g_autofree char *text = dba_result_to_string (rows, dba_format_find (format), NULL);

  g_string_append (json, g_strchomp (text));
}

static void
append_result (GString *json, const DbaResponse *self)
{
  DbaResult *rows = self->result != NULL ? self->result->rows : NULL;
  gint64 elapsed_us = rows != NULL ? dba_result_get_elapsed_us (rows) : 0;

  g_string_append (json, ",\"data\":");
  if (rows != NULL && self->given & DBA_COMPONENTS_ROWS)
    append_rows (json, rows, self->unfolded & DBA_COMPONENT_DATAFRAME ? "dataframe" : "json");
  else
    g_string_append (json, "null");

  if (rows != NULL && self->given & (DBA_COMPONENTS_ROWS | DBA_COMPONENT_METRICS))
    g_string_append_printf (
        json,
        ",\"row_count\":%" G_GUINT64_FORMAT ",\"execution_time_ms\":%" G_GINT64_FORMAT ".%03d",
        dba_result_get_n_rows (rows), elapsed_us / 1000, (int) (elapsed_us % 1000));
  else
    g_string_append (json, ",\"row_count\":null,\"execution_time_ms\":null");
}

static void
append_samples (GString *json, GPtrArray *samples)
{
  g_string_append (json, samples != NULL ? ",\"sample_data\":[" : ",\"sample_data\":null");
  for (guint i = 0; samples != NULL && i < samples->len; i++)
    {
      const DbaTableSample *sample = samples->pdata[i];

      dba_json_append_string (g_string_append (json, "{\"table\":"), sample->table, -1);
      append_rows (g_string_append (json, ",\"rows\":"), sample->rows, "json");
      g_string_append (json, i + 1 < samples->len ? "}," : "}]");
    }
}

static void
append_metrics (GString *json, JsonObject *metrics)
{
  g_string_append (json, ",\"performance_metrics\":");
  if (metrics != NULL)
    dba_json_append_object (json, metrics);
  else
    g_string_append (json, "null");
}

/* Its result is among the steps that follow the reply. */
static gboolean
has_succeeded (const DbaToolCall *call, GPtrArray *steps, guint reply)
{
  for (guint i = reply + 1; i < steps->len; i++)
    {
      const DbaStep *step = steps->pdata[i];

      if (step->kind == DBA_STEP_TOOL && g_strcmp0 (step->message->call_id, call->id) == 0)
        return step->result->error_code == NULL;
    }

  return FALSE;
}

static void
add_call (JsonArray *calls, const DbaToolCall *call, gboolean ok)
{
  JsonObject *item = dba_json_array_add_object (calls);
  JsonObject *arguments = dba_json_parse_object (call->arguments, -1, NULL);

  dba_json_set_string (item, "name", call->name);
  if (arguments != NULL)
    json_object_set_object_member (item, "arguments", arguments);
  else
    dba_json_set_string (item, "arguments", call->arguments);
  json_object_set_boolean_member (item, "ok", ok);
}

static void
set_count (JsonObject *object, const char *name, gint64 count)
{
  if (count >= 0)
    json_object_set_int_member (object, name, count);
  else
    json_object_set_null_member (object, name);
}

static void
add_calls_and_usage (JsonObject *object, GPtrArray *steps, guint first)
{
  JsonArray *calls = dba_json_add_array (object, "tool_calls");
  JsonObject *usage = dba_json_add_object (object, "usage");
  DbaUsage total = { 0 };

  for (guint i = first; i < steps->len; i++)
    {
      const DbaStep *step = steps->pdata[i];
      GPtrArray *made = step->message->tool_calls;

      if (step->kind == DBA_STEP_REPLY || step->kind == DBA_STEP_SUMMARY)
        dba_usage_add (&total, &step->message->usage);
      for (guint j = 0; step->kind == DBA_STEP_REPLY && j < made->len; j++)
        add_call (calls, made->pdata[j], has_succeeded (made->pdata[j], steps, i));
    }

  set_count (usage, "input_tokens", total.input_tokens);
  set_count (usage, "output_tokens", total.output_tokens);
  if (total.cost >= 0)
    json_object_set_double_member (usage, "cost", total.cost);
  else
    json_object_set_null_member (usage, "cost");
}

/* A member that has no value is null, not absent. */
static void
set_text (JsonObject *object, const char *name, const char *value)
{
  json_object_set_null_member (object, name);
  dba_json_set_string (object, name, value);
}

static void
set_list (JsonObject *object, const char *name, GStrv values)
{
  json_object_set_null_member (object, name);
  dba_json_set_strv (object, name, (const char *const *) values);
}

static char *
write_plain_members (const DbaResponse *self, const char *conversation)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autofree char *summary =
      self->given & DBA_COMPONENTS_ROWS ? dba_response_dup_data_summary (self) : NULL;
  const DbaRoute *route = self->route;

  set_text (object, "answer", self->text);
  set_text (object, "query", self->given & DBA_COMPONENT_SQL ? self->query : NULL);
  set_text (object, "report", self->report);
  set_text (object, "data_summary", summary);
  set_text (object, "execution_plan", self->parts->plan);
  set_list (object, "optimization_tips", self->parts->tips);
  set_text (object, "documentation", self->parts->documentation);
  set_list (object, "examples", self->parts->examples);
  set_text (object, "schema_context", self->parts->schema_context);
  set_text (object, "role", route != NULL ? route->role->id : NULL);
  set_text (object, "role_source", route != NULL ? dba_route_get_source_name (route) : NULL);
  set_text (object, "intent", route != NULL ? route->intent->id : NULL);
  json_object_set_boolean_member (object, "without_model", self->parts->without_model);
  set_list (object, "warnings", self->warnings);
  set_text (object, "conversation", conversation);
  add_calls_and_usage (object, self->steps, self->first);

  return dba_json_object_to_string (object);
}

char *
dba_response_to_json (const DbaResponse *self, const char *conversation)
{
  g_autofree char *members = write_plain_members (self, conversation);
  GString *json = g_string_new_len (members, strlen (members) - strlen ("}"));

  append_metrics (json, self->parts->metrics);
  append_samples (json, self->parts->samples);
  append_result (json, self);

  return g_string_free (g_string_append (json, "}\n"), FALSE);
}
