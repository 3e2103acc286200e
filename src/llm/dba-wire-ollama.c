/* Ollama's own API. Its imitation of Chat Completions cannot set the size of the context. */

#include "base/dba-json.h"
#include "llm/dba-local.h"
#include "llm/dba-wire.h"

static void
write_message (JsonObject *out, const DbaMessage *message, JsonObject *native)
{
  JsonArray *calls = message->tool_calls->len > 0 ? dba_json_add_array (out, "tool_calls") : NULL;

  dba_json_set_string (out, "role", dba_message_role_get_name (message->role));
  dba_json_set_string (out, "content", message->text);
  dba_json_set_string (out, "thinking", dba_json_get_string (native, "thinking"));
  dba_json_set_string (out, "tool_name", message->tool_name);
  dba_json_set_string (out, "tool_call_id", message->call_id);

  for (guint i = 0; i < message->tool_calls->len; i++)
    {
      const DbaToolCall *call = message->tool_calls->pdata[i];
      JsonObject *object = dba_json_array_add_object (calls);
      JsonObject *function = dba_json_add_object (object, "function");

      dba_json_set_string (object, "id", call->id);
      dba_json_set_string (function, "name", call->name);
      json_object_set_object_member (function, "arguments", dba_wire_parse_arguments (call));
    }
}

static void
write_options (const DbaEndpoint *endpoint, const DbaRequest *request, JsonObject *options)
{
  json_object_set_int_member (options, "num_ctx", endpoint->traits.context_tokens);
  if (request->max_output_tokens > 0)
    json_object_set_int_member (options, "num_predict", request->max_output_tokens);
  dba_wire_set_temperature (endpoint, options);
}

static char *
write_request (const DbaEndpoint *endpoint, const DbaRequest *request, JsonObject *body)
{
  dba_json_set_string (body, "model", endpoint->config->model);
  dba_chat_write_messages (endpoint, request, write_message, body);
  write_options (endpoint, request, dba_json_add_object (body, "options"));
  json_object_set_boolean_member (body, "stream", TRUE);

  /* Otherwise an overflow silently drops the oldest messages. */
  json_object_set_boolean_member (body, "truncate", FALSE);
  json_object_set_boolean_member (body, "shift", FALSE);

  /* There is no tool_choice. */
  if (!request->no_tool_calls)
    dba_chat_write_tools (request->tools, body);
  if (request->response_schema != NULL)
    json_object_set_object_member (body, "format", json_object_ref (request->response_schema));

  return g_strdup ("api/chat");
}

static void
read_event (DbaReply *reply, JsonObject *event)
{
  JsonObject *message = dba_json_get_object (event, "message");
  JsonArray *calls = dba_json_get_array (message, "tool_calls");
  const char *thought = dba_json_get_string (message, "thinking");

  dba_reply_add_reasoning (reply, thought);
  dba_reply_extend (reply, reply->native, "thinking", thought);
  dba_reply_add_text (reply, dba_json_get_string (message, "content"));

  for (guint i = 0; i < dba_json_array_get_length (calls); i++)
    {
      JsonObject *call = dba_json_array_get_object (calls, i);
      JsonObject *function = dba_json_get_object (call, "function");

      if (function != NULL)
        dba_reply_add_whole_call (reply, dba_json_get_string (call, "id"),
                                  dba_json_get_string (function, "name"),
                                  json_object_get_member (function, "arguments"));
    }

  if (dba_json_get_boolean (event, "done", FALSE))
    {
      reply->complete = reply->closed = TRUE;
      reply->cut_short = g_strcmp0 (dba_json_get_string (event, "done_reason"), "length") == 0;
      reply->usage.input_tokens = dba_json_get_int (event, "prompt_eval_count", -1);
      reply->usage.output_tokens = dba_json_get_int (event, "eval_count", -1);
    }
}

static gboolean
load_traits (const DbaEndpoint *endpoint, DbaModelTraits *traits, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) shown = NULL;
  g_auto (GStrv) abilities = NULL;
  g_autofree char *length_key = NULL;
  JsonObject *info = NULL;

  dba_json_set_string (body, "model", endpoint->config->model);
  shown = dba_endpoint_call (endpoint, "api/show", body, error);
  abilities = dba_json_dup_strv (shown, "capabilities");
  info = dba_json_get_object (shown, "model_info");
  length_key = g_strconcat (dba_json_get_string (info, "general.architecture") ?: "",
                            ".context_length", NULL);

  traits->relayed = dba_json_get_string (shown, "remote_host") != NULL;
  traits->calls_tools = abilities == NULL || g_strv_contains ((const char **) abilities, "tools");
  traits->small =
      dba_json_get_int (info, "general.parameter_count", G_MAXINT64) < DBA_SMALL_MODEL_PARAMETERS;
  traits->context_tokens = dba_json_get_int (info, length_key, 0) ?: traits->context_tokens;

  /* The server reserves memory for all of the context that we ask for. */
  if (!traits->relayed)
    traits->context_tokens = MIN (traits->context_tokens, dba_local_get_context_tokens ());

  return shown != NULL;
}

static void
add_names (JsonArray *entries, gboolean relayed, GStrvBuilder *names)
{
  for (guint i = 0; i < dba_json_array_get_length (entries); i++)
    {
      JsonObject *entry = dba_json_array_get_object (entries, i);
      const char *name = dba_json_get_string (entry, "name");
      const char *family = dba_json_get_string (dba_json_get_object (entry, "details"), "family");

      if (dba_wire_is_chat_model (name) && !g_str_has_suffix (family ?: "", "bert")
          && (dba_json_get_string (entry, "remote_host") != NULL) == relayed)
        g_strv_builder_add (names, name);
    }
}

static gboolean
list (const DbaEndpoint *endpoint, GStrvBuilder *names, GError **error)
{
  g_autoptr (JsonObject) tags = dba_endpoint_call (endpoint, "api/tags", NULL, error);

  /* The first is the default, so those that run in Ollama's cloud come last. */
  add_names (dba_json_get_array (tags, "models"), FALSE, names);
  add_names (dba_json_get_array (tags, "models"), TRUE, names);
  return tags != NULL;
}

static gboolean
embed (const DbaEndpoint *endpoint, JsonArray *texts, JsonArray *vectors, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;

  dba_json_set_string (body, "model", endpoint->config->model);
  json_object_set_array_member (body, "input", json_array_ref (texts));
  answer = dba_endpoint_call (endpoint, "api/embed", body, error);
  dba_wire_append_all (vectors, dba_json_get_array (answer, "embeddings"));
  return answer != NULL;
}

static gboolean
runs_itself (const char *model)
{
  return !g_str_has_suffix (model, "cloud");
}

const DbaWire dba_ollama_wire = {
  .format = DBA_EVENT_FORMAT_LINES,
  .versioned_paths = TRUE,
  .write_request = write_request,
  .read_event = read_event,
  .runs_itself = runs_itself,
  .load_traits = load_traits,
  .list = list,
  .embed = embed,
};
