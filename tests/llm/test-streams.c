/* Replies, read from bytes that are cut anywhere. */

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "llm/dba-reply.h"
#include "support/test-llm.h"
#include "support/test-support.h"

#define N_RECORDINGS 35

static const char *const providers[] = { "anthropic", "compatible", "gemini",
                                         "ollama",    "openai",     "openrouter" };

/* What the reply.txt of each says in its own way. */
#define OUR_REPLY                                                                                  \
  "{\"text\": \"Zoë’s orders 🧾\", \"input_tokens\": 100, \"output_tokens\": 20, "            \
  "\"tool_calls\": ["                                                                              \
  "{\"name\": \"query\", \"arguments\": {\"sql\": \"SELECT 1\"}},"                                 \
  "{\"name\": \"list_tables\", \"arguments\": {}}]}"

static void
collect_cb (DbaModelEvent event, const char *text, const char *url, gpointer streamed)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
  if (event == DBA_MODEL_EVENT_TEXT)
    g_string_append (streamed, text);
}

/* Feeds @step bytes at a time. */
static DbaMessage *
parse (const char *provider, const char *bytes, gsize step, GError **error)
{
  DbaModelConfig config = { dba_providers_find (provider), provider, "m" };
  g_autoptr (GString) streamed = g_string_new (NULL);
  g_autoptr (DbaReply) reply = dba_reply_new (&config, collect_cb, streamed);
  gsize length = strlen (bytes);
  DbaMessage *message = NULL;

  for (gsize at = 0; at < length; at += step)
    if (!dba_reply_feed (reply, bytes + at, MIN (step, length - at), error))
      return NULL;

  message = dba_reply_finish (reply, error);
  if (message != NULL)
    g_assert_cmpstr (streamed->str, ==, message->text);

  return message;
}

static void
append_count (GString *out, const char *name, gint64 count)
{
  if (count < 0)
    g_string_append_printf (out, ", \"%s\": null", name);
  else
    g_string_append_printf (out, ", \"%s\": %" G_GINT64_FORMAT, name, count);
}

/* Takes @message. @expected has the form of the recordings' results. */
static void
assert_reply (DbaMessage *message, const char *expected)
{
  g_autoptr (GString) out = g_string_new ("{\"text\": ");

  if (message == NULL)
    {
      dba_test_assert_same_json ("{\"error\": true}", expected);
      return;
    }

  dba_json_append_string (out, message->text, -1);
  append_count (out, "input_tokens", message->usage.input_tokens);
  append_count (out, "output_tokens", message->usage.output_tokens);
  g_string_append (out, ", \"tool_calls\": [");
  for (guint i = 0; i < message->tool_calls->len; i++)
    {
      const DbaToolCall *call = message->tool_calls->pdata[i];

      g_string_append_printf (out, "%s{\"name\": \"%s\", \"arguments\": %s}", i > 0 ? "," : "",
                              call->name, call->arguments);
    }

  dba_test_assert_same_json (g_string_append (out, "]}")->str, expected);
  dba_message_unref (message);
}

static const char *
find_provider (const char *format)
{
  if (g_str_equal (format, "openai-chat"))
    return "compatible";

  for (gsize i = 0; i < G_N_ELEMENTS (providers); i++)
    if (g_str_has_prefix (format, providers[i]))
      return providers[i];

  g_assert_not_reached ();
}

static char *
load (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
check_recording (const char *folder, JsonObject *entry)
{
  const char *file = dba_json_get_string (entry, "file");
  const char *provider = find_provider (dba_json_get_string (entry, "format"));
  guint status = dba_json_get_int (entry, "http_status", 0);
  g_autofree char *name = g_strdup_printf ("%.*s.expected.json", (int) strcspn (file, "."), file);
  g_autofree char *expected = load (folder, name);
  g_autofree char *bytes = load (folder, file);
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autoptr (DbaModel) model = dba_test_model_new (server, provider, "m");
  g_autoptr (GError) error = NULL;

  g_test_message ("%s", file);
  dba_test_http_add (server, (DbaTestResponse){ "POST /api/show", 404 });
  dba_test_http_add (server,
                     (DbaTestResponse){ "POST", status, bytes, "X-Should-Retry: false\r\n" });
  assert_reply (dba_test_model_ask (model, NULL, NULL, NULL, &error), expected);

  /* The provider's own error, and not a mere failure to read it. */
  g_assert_true (error == NULL || !g_regex_match_simple ("broke off|HTTP", error->message, 0, 0));

  /* A step of one cuts it at every byte. */
  for (gsize step = 1; status == 200 && step < 1000; step *= 7)
    assert_reply (parse (provider, bytes, step, NULL), expected);
}

static void
test_recordings (void)
{
  g_autofree char *folder = dba_test_build_data_path ("llm-streams");
  g_autofree char *text = folder != NULL ? load (folder, "index.json") : NULL;
  g_autoptr (JsonNode) index = NULL;

  if (folder == NULL)
    return;

  index = dba_json_parse (text, -1, NULL);
  g_assert_cmpuint (json_array_get_length (json_node_get_array (index)), ==, N_RECORDINGS);
  for (guint i = 0; i < N_RECORDINGS; i++)
    check_recording (folder, json_array_get_object_element (json_node_get_array (index), i));
}

static void
test_split (gconstpointer provider)
{
  g_autofree char *text = dba_test_load_wire_file (provider, "reply.txt");
  g_autoptr (GString) marked = g_string_new (text);

  for (gsize step = 1; step <= 40; step++)
    assert_reply (parse (provider, text, step, NULL), OUR_REPLY);

  g_string_replace (marked, "\n", "\r\n", 0);
  g_string_prepend (marked, "\xef\xbb\xbf");
  assert_reply (parse (provider, marked->str, 1, NULL), OUR_REPLY);
}

/* Wherever it breaks off, the result is an error or the whole reply, and never a part of it. */
static void
test_broken_off (gconstpointer provider)
{
  g_autofree char *text = dba_test_load_wire_file (provider, "reply.txt");
  gsize last_call = g_strrstr (text, "list_tables") - text;

  for (gsize length = strlen (text); length-- > 0;)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (DbaMessage) message = NULL;

      text[length] = '\0';
      message = parse (provider, text, G_MAXINT, &error);
      if (message == NULL)
        dba_test_assert_holds (error->message, "broke off");
      else
        {
          g_assert_cmpuint (length, >, last_call);
          g_assert_cmpuint (message->tool_calls->len, ==, 2);
          dba_test_assert_same_json (((DbaToolCall *) message->tool_calls->pdata[0])->arguments,
                                     "{\"sql\": \"SELECT 1\"}");
        }
    }
}

/* In these, ' stands for ". */
#define DELTA(json) "data: {'choices': [{'delta': " json "}]}\n\n"
#define CALL(json) DELTA ("{'tool_calls': [" json "]}")
#define FINISH(reason) "data: {'choices': [{'delta': {}, 'finish_reason': '" reason "'}]}\n\n"

static const struct Quirk
{
  const char *path, *provider, *bytes;
  const char *outcome; /* the text, "…" if cut short, and the calls; or part of the error */
} quirks[] = {
  { "/streams/quirk/no-index", "compatible",
    CALL ("{'function': {'name': 'a', 'arguments': '{}'}}")
        CALL ("{'function': {'name': 'a', 'arguments': '{'}}")
            CALL ("{'function': {'arguments': '}'}}") FINISH ("stop"),
    " a{} a{}" },
  { "/streams/quirk/same-index", "compatible",
    CALL ("{'index': 0, 'id': 'x', 'function': {'name': 'a', 'arguments': '{}'}}") CALL (
        "{'index': 0, 'id': 'y', 'function': {'name': 'b', 'arguments': '{}'}}") FINISH ("stop"),
    " a{} b{}" },
  { "/streams/quirk/repeated-name", "compatible",
    CALL ("{'index': 0, 'id': 'x', 'function': {'name': 'a', 'arguments': '{'}}")
        CALL ("{'index': 0, 'id': 'x', 'function': {'name': 'a', 'arguments': '}'}}") CALL (
            "{'index': 0, 'id': 'x', 'function': {'name': 'a', 'arguments': ''}}") FINISH ("stop"),
    " a{}" },
  { "/streams/quirk/object-arguments", "compatible",
    CALL ("{'function': {'name': 'a', 'arguments': {'n': 1}}}") FINISH ("stop"), " a{\"n\":1}" },
  { "/streams/quirk/malformed-arguments", "compatible",
    CALL ("{'function': {'name': 'a', 'arguments': '{oops'}}") FINISH ("tool_calls"), " a{oops" },
  { "/streams/quirk/content-parts", "compatible",
    DELTA ("{'content': [{'thinking': [{'text': 'hm'}]}, {'text': 'Hi'}]}") FINISH ("stop"), "Hi" },
  { "/streams/quirk/done-alone", "compatible", DELTA ("{'content': 'Hi'}") "data: [DONE]", "Hi" },
  { "/streams/quirk/half-character", "compatible",
    DELTA ("{'content': 'a\xe2\x82'}") FINISH ("stop"), "a��" },
  { "/streams/quirk/wrong-types", "compatible",
    "data: {'choices': 3, 'usage': []}\n\n" DELTA ("{'content': 7, 'tool_calls': {}}")
        DELTA ("{'content': 'Hi', 'tool_calls': [null]}") FINISH ("stop"),
    "Hi" },
  { "/streams/limit/inside-call", "compatible",
    DELTA ("{'content': 'Hi'}") CALL ("{'function': {'name': 'a', 'arguments': '{'}}")
        FINISH ("length"),
    "Hi…" },
  { "/streams/limit/ollama", "ollama",
    "{'message': {'content': 'Hi'}, 'done': true, 'done_reason': 'length'}", "Hi…" },
  { "/streams/limit/gemini", "gemini", "data: {'candidates': [{'finishReason': 'MAX_TOKENS'}]}",
    "…" },
  { "/streams/limit/openai", "openai",
    "data: {'type': 'response.incomplete', 'response': {'incomplete_details': {'reason': "
    "'max_output_tokens'}}}",
    "…" },
  { "/streams/limit/anthropic", "anthropic",
    "data: {'type': 'message_delta', 'delta': {'stop_reason': 'max_tokens'}}\n\n"
    "data: {'type': 'message_stop'}",
    "…" },
  { "/streams/error/filtered", "compatible", FINISH ("content_filter"),
    "stopped the reply (content_filter)" },
  { "/streams/error/late", "openrouter",
    DELTA ("{'content': 'Hi'}") "data: {'error': {'code': 402, 'message': 'No'}}\n\ndata: [DONE]",
    "run out of credit: No" },
  { "/streams/error/ollama", "ollama", "{'message': {'content': 'Hi'}}\n{'error': 'runner died'}",
    "runner died" },
  { "/streams/error/overloaded", "anthropic",
    "data: {'type': 'error', 'error': {'message': 'Overloaded'}}", "Overloaded" },
  { "/streams/error/refusal", "anthropic",
    "data: {'type': 'message_delta', 'delta': {'stop_reason': 'refusal'}}", "(refusal)" },
  { "/streams/error/blocked", "gemini", "data: {'promptFeedback': {'blockReason': 'SAFETY'}}",
    "(SAFETY)" },
  { "/streams/error/failed", "openai",
    "data: {'type': 'response.failed', 'response': {'error': {'message': 'Oops'}}}", "Oops" },
  { "/streams/error/foreign-done", "anthropic", "data: [DONE]", "broke off" },
};

static void
test_quirk (gconstpointer data)
{
  const struct Quirk *c = data;
  g_autofree char *bytes = g_strdelimit (g_strdup (c->bytes), "'", '"');
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaMessage) message = parse (c->provider, bytes, 1, &error);
  g_autoptr (GString) outcome = g_string_new (NULL);

  if (strstr (c->path, "/error/") != NULL)
    {
      g_assert_error (error, DBA_ERROR, DBA_ERROR_MODEL);
      dba_test_assert_holds (error->message, c->outcome);
      return;
    }

  g_assert_no_error (error);
  g_string_printf (outcome, "%s%s", message->text, message->cut_short ? "…" : "");
  for (guint i = 0; i < message->tool_calls->len; i++)
    {
      const DbaToolCall *call = message->tool_calls->pdata[i];

      g_string_append_printf (outcome, " %s%s", call->name, call->arguments);
    }
  g_assert_cmpstr (outcome->str, ==, c->outcome);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  g_test_add_func ("/streams/recordings", test_recordings);
  for (gsize i = 0; i < G_N_ELEMENTS (providers); i++)
    {
      g_autofree char *split = g_strconcat ("/streams/split/", providers[i], NULL);
      g_autofree char *broken = g_strconcat ("/streams/broken-off/", providers[i], NULL);

      g_test_add_data_func (split, providers[i], test_split);
      g_test_add_data_func (broken, providers[i], test_broken_off);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (quirks); i++)
    g_test_add_data_func (quirks[i].path, &quirks[i], test_quirk);

  return g_test_run ();
}
