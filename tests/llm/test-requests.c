/* What each provider is sent. The files in wires/ hold the shapes that the providers document. */

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "support/test-llm.h"
#include "support/test-support.h"

static const struct Wire
{
  const char *provider, *route, *key_header, *key;
  gint64 cached;
  double cost;
} wires[] = {
  { "anthropic", "POST /v1/messages", "x-api-key", DBA_TEST_KEY, 40, -1 },
  { "compatible", "POST /chat/completions", "Authorization", "Bearer " DBA_TEST_KEY, 40, -1 },
  { "gemini", "POST /v1beta/models/m:streamGenerateContent?alt=sse", "x-goog-api-key", DBA_TEST_KEY,
    40, -1 },
  { "ollama", "POST /api/chat", "Authorization", "Bearer " DBA_TEST_KEY, 0, 0 },
  { "openai", "POST /responses", "Authorization", "Bearer " DBA_TEST_KEY, 40, -1 },
  { "openrouter", "POST /chat/completions", "Authorization", "Bearer " DBA_TEST_KEY, 40, 0.25 },
};

typedef struct
{
  const struct Wire *wire;
  DbaTestHttp *server;
  DbaModel *model;
  JsonObject *tools;
  DbaRequest request;
  char *reported; /* the last body that the model said it sent */
} Fixture;

static void
set_up (Fixture *f, gconstpointer wire)
{
  g_autofree char *tools = dba_test_load_wire_file (".", "tools.json");

  f->wire = wire;
  f->server = dba_test_http_new ();
  f->model = dba_test_model_new (f->server, f->wire->provider, "m");
  f->tools = dba_json_parse_object (tools, -1, NULL);
  f->request.system = "Be exact.";
  f->request.tools = dba_json_get_array (f->tools, "tools");
  f->request.messages = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_message_unref);

  g_ptr_array_add (f->request.messages, dba_message_new (DBA_MESSAGE_USER, "How many?"));
  dba_test_http_add (
      f->server,
      (DbaTestResponse){
          "POST /api/show", 200,
          "{\"model_info\": {\"general.architecture\": \"x\", \"x.context_length\": 4096}}" });
}

static void
tear_down (Fixture *f, gconstpointer wire)
{
  g_ptr_array_unref (f->request.messages);
  json_object_unref (f->tools);
  g_object_unref (f->model);
  dba_test_http_free (f->server);
  g_free (f->reported);
}

static void
event_cb (DbaModelEvent event, const char *text, const char *url, gpointer user_data)
{
  Fixture *f = user_data;

  if (event == DBA_MODEL_EVENT_SENT)
    {
      g_free (f->reported);
      f->reported = g_strdup (text);
    }
}

/* Returns: the reply, as it would come back from the store. */
static DbaMessage *
complete (Fixture *f)
{
  g_autofree char *stream = dba_test_load_wire_file (f->wire->provider, "reply.txt");
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaMessage) reply = NULL;
  g_autoptr (JsonObject) saved = NULL;
  g_autoptr (JsonObject) loaded = NULL;
  g_autofree char *text = NULL;

  dba_test_http_add (f->server, (DbaTestResponse){ f->wire->route, 200, stream });
  reply = dba_model_complete (f->model, &f->request, event_cb, f, NULL, &error);
  g_assert_no_error (error);

  saved = dba_message_to_json (reply);
  text = dba_json_object_to_string (saved);
  loaded = dba_json_parse_object (text, -1, NULL);
  return dba_message_from_json (loaded);
}

static const DbaMessage *
run_round (Fixture *f)
{
  DbaMessage *reply = complete (f);

  g_ptr_array_add (f->request.messages, reply);
  g_ptr_array_add (f->request.messages,
                   dba_message_new_tool_result (reply->tool_calls->pdata[0], "1", FALSE));
  g_ptr_array_add (f->request.messages, dba_message_new_tool_result (reply->tool_calls->pdata[1],
                                                                     "No such table", TRUE));
  return reply;
}

static void
assert_sends (Fixture *f, const char *file)
{
  g_autofree char *expected = dba_test_load_wire_file (f->wire->provider, file);
  guint index = dba_test_http_count (f->server, f->wire->route);
  const DbaTestRequest *sent = NULL;

  dba_message_unref (complete (f));
  sent = dba_test_http_get (f->server, f->wire->route, index);

  g_assert_cmpstr (sent->line, ==, f->wire->route);
  g_assert_cmpstr (soup_message_headers_get_one (sent->headers, f->wire->key_header), ==,
                   f->wire->key);
  g_assert_cmpstr (sent->body, ==, f->reported);
  dba_test_assert_same_json (sent->body, expected);
}

static void
test_follow_up (Fixture *f, gconstpointer wire)
{
  const DbaMessage *reply = run_round (f);

  g_assert_cmpstr (reply->reasoning, ==, "Count them.");
  g_assert_cmpint (reply->usage.cache_read_tokens, ==, f->wire->cached);
  g_assert_cmpfloat (reply->usage.cost, ==, f->wire->cost);
  assert_sends (f, "follow-up.json");
}

/* Another model's turn, with a malformed call and an empty reply, and every option set. */
static void
test_foreign (Fixture *f, gconstpointer wire)
{
  DbaMessage *reply = dba_message_new (DBA_MESSAGE_ASSISTANT, "Looking.");

  reply->provider = g_strdup (f->wire->provider);
  reply->model = g_strdup ("another");
  reply->native = dba_json_parse ("{\"thinking\": \"x\", \"reasoning_content\": \"x\", "
                                  "\"content\": [], \"parts\": [], \"output\": []}",
                                  -1, NULL);
  dba_message_add_tool_call (reply, "call:1", "query", "{\"sql\": ");

  g_ptr_array_add (f->request.messages, reply);
  g_ptr_array_add (f->request.messages, dba_message_new_tool_result (reply->tool_calls->pdata[0],
                                                                     "No such table", TRUE));
  g_ptr_array_add (f->request.messages, dba_message_new (DBA_MESSAGE_ASSISTANT, "\n"));
  g_ptr_array_add (f->request.messages, dba_message_new (DBA_MESSAGE_USER, "Go on."));
  f->request.no_tool_calls = TRUE;
  f->request.max_output_tokens = 500;
  f->request.response_schema = dba_json_get_object (f->tools, "schema");
  assert_sends (f, "foreign.json");
}

/* A changed system prompt voids the signatures, which only the provider can tell. */
static void
test_stale_thinking (Fixture *f, gconstpointer wire)
{
  const DbaTestRequest *last = NULL;

  run_round (f);
  f->request.system = "Be brief.";
  dba_test_http_add (f->server,
                     (DbaTestResponse){ f->wire->route, 400,
                                        "{\"error\": {\"message\": \"messages.1.content.0: Invalid "
                                        "`signature` in `thinking` block\"}}" });
  dba_message_unref (complete (f));

  dba_test_assert_holds (dba_test_http_get (f->server, f->wire->route, 1)->body, "c2ln");
  last = dba_test_http_get (f->server, f->wire->route, 2);
  g_assert_null (strstr (last->body, "thinking"));
  dba_test_assert_holds (last->body, "\"tool_use\"");
  g_assert_cmpstr (soup_message_headers_get_one (last->headers, "anthropic-version"), ==,
                   "2023-06-01");
}

static void
test_openrouter_extras (Fixture *f, gconstpointer wire)
{
  DbaModelConfig config = *dba_model_get_config (f->model);
  g_autoptr (DbaModel) plain = f->model;
  const DbaTestRequest *sent = NULL;

  config.model = "anthropic/claude";
  config.referer = "https://example.org";
  config.app_title = "Reports";
  f->model = dba_model_new (&config, NULL);
  run_round (f);

  sent = dba_test_http_get (f->server, f->wire->route, 0);
  dba_test_assert_holds (sent->body, "\"cache_control\":{\"type\":\"ephemeral\"}");
  g_assert_cmpstr (soup_message_headers_get_one (sent->headers, "HTTP-Referer"), ==,
                   config.referer);
  g_assert_cmpstr (soup_message_headers_get_one (sent->headers, "X-Title"), ==, config.app_title);
}

static const struct Address
{
  const char *path, *provider, *tail, *line;
} addresses[] = {
  { "/requests/address/slash", "compatible", "/v1/ \n", "POST /v1/chat/completions" },
  { "/requests/address/whole", "compatible", "/v1/chat/completions", "POST /v1/chat/completions" },
  { "/requests/address/query", "openai", "/v1?api-version=2", "POST /v1/responses?api-version=2" },
  { "/requests/address/versioned", "anthropic", "/claude/v1", "POST /claude/v1/messages" },
  { "/requests/address/ollama-v1", "ollama", "/v1/", "POST /api/chat" },
};

static void
test_address (gconstpointer data)
{
  const struct Address *c = data;
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autofree char *url = g_strconcat (dba_test_http_get_url (server), c->tail, NULL);
  DbaModelConfig config = { dba_providers_find (c->provider), .model = "m", .base_url = url };
  g_autoptr (DbaModel) model = dba_model_new (&config, NULL);

  g_assert_null (dba_test_model_ask (model, NULL, NULL, NULL, NULL));
  g_assert_cmpstr (dba_test_http_get (server, c->line, 0)->line, ==, c->line);
}

static const struct Mistake
{
  const char *path, *provider, *url, *key;
  DbaError code;
  const char *message;
} mistakes[] = {
  { "/requests/config/no-key", "openai", NULL, " ", DBA_ERROR_AUTH, "OpenAI needs an API key" },
  { "/requests/config/key-in-two-lines", "openai", NULL, "a\r\nb", DBA_ERROR_AUTH, "line break" },
  { "/requests/config/no-address", "compatible", NULL, NULL, DBA_ERROR_USAGE, "needs an address" },
  { "/requests/config/no-scheme", "compatible", "localhost:1234", NULL, DBA_ERROR_USAGE,
    "http://" },
  { "/requests/config/password", "compatible", "http://a:b@localhost", NULL, DBA_ERROR_USAGE,
    "password" },
};

static void
test_mistake (gconstpointer data)
{
  const struct Mistake *c = data;
  DbaModelConfig config = { dba_providers_find (c->provider), .base_url = c->url,
                            .api_key = c->key };
  g_autoptr (GError) error = NULL;

  g_assert_null (dba_model_new (&config, &error));
  g_assert_error (error, DBA_ERROR, (int) c->code);
  dba_test_assert_holds (error->message, c->message);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (wires); i++)
    {
      g_autofree char *own = g_strconcat ("/requests/follow-up/", wires[i].provider, NULL);
      g_autofree char *foreign = g_strconcat ("/requests/foreign/", wires[i].provider, NULL);

      g_test_add (own, Fixture, &wires[i], set_up, test_follow_up, tear_down);
      g_test_add (foreign, Fixture, &wires[i], set_up, test_foreign, tear_down);
    }
  g_test_add ("/requests/stale-thinking", Fixture, &wires[0], set_up, test_stale_thinking,
              tear_down);
  g_test_add ("/requests/openrouter-extras", Fixture, &wires[5], set_up, test_openrouter_extras,
              tear_down);
  for (gsize i = 0; i < G_N_ELEMENTS (addresses); i++)
    g_test_add_data_func (addresses[i].path, &addresses[i], test_address);
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++)
    g_test_add_data_func (mistakes[i].path, &mistakes[i], test_mistake);

  return g_test_run ();
}
