/* What a provider's failures become: a plain message, another attempt, or neither. */

#include "base/dba-error.h"
#include "support/test-llm.h"
#include "support/test-support.h"

#define ROUTE "POST"
#define AT_ONCE "Retry-After: 0\r\n"
#define GOOD_REPLY                                                                                 \
  "data: {\"choices\": [{\"delta\": {\"content\": \"Paris\"}}]}\n\ndata: [DONE]\n\n"

typedef struct
{
  DbaTestHttp *server;
  GCancellable *cancellable;
  DbaModelEvent cancel_at;
  GString *statuses;
  GError *error;
} Fixture;

static void
set_up (Fixture *f, gconstpointer data)
{
  f->server = dba_test_http_new ();
  f->statuses = g_string_new (NULL);
  dba_test_http_add (f->server, (DbaTestResponse){ "POST /api/show", 404 });
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  dba_test_http_free (f->server);
  g_clear_object (&f->cancellable);
  g_string_free (f->statuses, TRUE);
  g_clear_error (&f->error);
}

static void
event_cb (DbaModelEvent event, const char *text, const char *url, gpointer user_data)
{
  Fixture *f = user_data;

  if (event == DBA_MODEL_EVENT_STATUS)
    g_string_append (f->statuses, text);
  if (event == f->cancel_at)
    g_cancellable_cancel (f->cancellable);
}

static gboolean
ask (Fixture *f, const char *provider)
{
  g_autoptr (DbaModel) model = dba_test_model_new (f->server, provider, "m");
  g_autoptr (DbaMessage) reply = dba_test_model_ask (model, event_cb, f, f->cancellable, &f->error);

  if (reply != NULL)
    g_assert_cmpstr (reply->text, ==, "Paris");

  return reply != NULL;
}

/* In the bodies, ' stands for ". None of these is worth another attempt. */
static const struct Refusal
{
  const char *name, *provider;
  guint status;
  DbaError code;
  const char *body;
  const char *message;
} refusals[] = {
  { "key/openai", "openai", 401, DBA_ERROR_AUTH,
    "{'error': {'message': 'Wrong key " DBA_TEST_KEY "'}}",
    "OpenAI did not accept the API key: Wrong key •••\nCheck the key" },
  { "key/gemini", "gemini", 400, DBA_ERROR_AUTH,
    "{'error': {'code': 400, 'message': 'API key not valid.'}}",
    "Gemini did not accept the API key" },
  { "key/in-a-list", "compatible", 400, DBA_ERROR_AUTH,
    "[{'error': {'message': 'API key not valid.'}}]", "did not accept the API key" },
  { "balance/openai", "openai", 429, DBA_ERROR_MODEL, "{'error': {'code': 'insufficient_quota'}}",
    "The account at OpenAI has run out of credit" },
  { "balance/anthropic", "anthropic", 400, DBA_ERROR_MODEL,
    "{'error': {'message': 'Your credit balance is low'}}", "run out of credit" },
  { "balance/openrouter", "openrouter", 402, DBA_ERROR_MODEL, "{}", "run out of credit" },
  { "model/openai", "openai", 404, DBA_ERROR_MODEL, "{'error': {'code': 'model_not_found'}}",
    "OpenAI does not offer that model" },
  { "model/anthropic", "anthropic", 404, DBA_ERROR_MODEL,
    "{'error': {'type': 'not_found_error', 'message': 'model: m'}}", "does not offer that model" },
  { "model/gemini", "gemini", 404, DBA_ERROR_MODEL,
    "{'error': {'message': 'models/m is not found for v1beta'}}", "does not offer that model" },
  { "model/ollama", "ollama", 404, DBA_ERROR_MODEL, "{'error': 'model m not found'}",
    "does not offer that model" },
  { "model/openrouter", "openrouter", 400, DBA_ERROR_MODEL,
    "{'error': {'message': 'm is not a valid model ID'}}", "does not offer that model" },
  { "length/openai", "openai", 400, DBA_ERROR_PROMPT_TOO_LONG,
    "{'error': {'code': 'context_length_exceeded'}}", "too long for the model at OpenAI" },
  { "length/anthropic", "anthropic", 400, DBA_ERROR_PROMPT_TOO_LONG,
    "{'error': {'message': 'prompt is too long: 9 tokens'}}", "Start a new conversation" },
  { "length/gemini", "gemini", 400, DBA_ERROR_PROMPT_TOO_LONG,
    "{'error': {'message': 'The input token count (9) exceeds 8'}}", "too long" },
  { "length/ollama", "ollama", 500, DBA_ERROR_PROMPT_TOO_LONG,
    "{'error': 'the input length exceeds the context length'}", "too long" },
  { "length/upstream", "openrouter", 400, DBA_ERROR_PROMPT_TOO_LONG,
    "{'error': {'message': 'Provider returned error', 'metadata': {'raw': 'prompt is too long'}}}",
    ": prompt is too long" },
  { "address/web-page", "compatible", 404, DBA_ERROR_MODEL, "<html>Nothing here</html>",
    "reported an error: HTTP 404\nCheck the server’s address" },
  { "address/web-page-under-200", "compatible", 200, DBA_ERROR_MODEL, "<html>Sign in</html>",
    "broke off" },
  { "other/sentence", "compatible", 403, DBA_ERROR_MODEL, "Blocked\x1b[2J by \xffpolicy\n",
    "reported an error: Blocked [2J by �policy" },
};

static void
test_refusal (Fixture *f, gconstpointer data)
{
  const struct Refusal *c = data;
  g_autofree char *body = g_strdelimit (g_strdup (c->body), "'", '"');
  g_autofree char *said = NULL;

  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, c->status, body });
  g_assert_false (ask (f, c->provider));

  g_assert_error (f->error, DBA_ERROR, (int) c->code);
  said = dba_error_describe (f->error);
  dba_test_assert_holds (said, c->message);
  g_assert_null (strstr (said, DBA_TEST_KEY));
  g_assert_cmpstr (f->statuses->str, ==, "");
}

static const struct Retry
{
  const char *name;
  guint status;
  const char *headers;
  guint failures; /* before the server would answer */
  guint attempts;
} retries[] = {
  { "rate", 429, AT_ONCE, 2, 3 },
  { "overloaded", 529, AT_ONCE, 1, 2 },
  { "timeout", 408, "Retry-After-Ms: 1\r\nRetry-After: 3600\r\n", 1, 2 },
  { "past-date", 503, "Retry-After: Sun, 06 Nov 1994 08:49:37 GMT\r\n", 1, 2 },
  { "backoff", 500, "Retry-After: soon\r\n", 1, 2 },
  { "hung-up", 0, NULL, 1, 2 },
  { "advised", 400, AT_ONCE "X-Should-Retry: true\r\n", 1, 2 },
  { "gives-up", 502, AT_ONCE, 3, 3 },
  { "advised-against", 500, "X-Should-Retry: false\r\n", 1, 1 },
  { "too-long-a-wait", 429, "Retry-After: 3600\r\n", 1, 1 },
  { "far-date", 429, "Retry-After: Fri, 31 Dec 2100 23:59:59 GMT\r\n", 1, 1 },
};

static void
test_retry (Fixture *f, gconstpointer data)
{
  const struct Retry *c = data;

  for (guint i = 0; i < c->failures; i++)
    dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, c->status, NULL, c->headers });
  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, 200, GOOD_REPLY });

  g_assert_cmpint (ask (f, "compatible"), ==, c->attempts > c->failures);
  g_assert_cmpuint (dba_test_http_count (f->server, ROUTE), ==, c->attempts);
}

static void
test_waits_as_asked (Fixture *f, gconstpointer data)
{
  gint64 start = g_get_monotonic_time ();

  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, 429, NULL, "Retry-After: 1\r\n" });
  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, 200, GOOD_REPLY });

  g_assert_true (ask (f, "compatible"));
  g_assert_cmpint (g_get_monotonic_time () - start, >=, G_TIME_SPAN_SECOND);
}

static void
test_cancel_wait (Fixture *f, gconstpointer data)
{
  f->cancellable = g_cancellable_new ();
  f->cancel_at = DBA_MODEL_EVENT_STATUS;
  dba_test_http_add (
      f->server,
      (DbaTestResponse){ ROUTE, 429, "{\"error\": {\"details\": [{\"retryDelay\": \"48s\"}]}}" });

  g_assert_false (ask (f, "gemini"));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpstr (f->statuses->str, ==, "Trying Gemini again in 48 seconds…");
}

static void
test_cancel_stream (Fixture *f, gconstpointer data)
{
  f->cancellable = g_cancellable_new ();
  f->cancel_at = DBA_MODEL_EVENT_TEXT;
  dba_test_http_add (
      f->server,
      (DbaTestResponse){ ROUTE, 200, "data: {\"choices\": [{\"delta\": {\"content\": \"P\"}}]}\n\n",
                         .held = TRUE });

  g_assert_false (ask (f, "compatible"));
  g_assert_error (f->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_not_streamed (Fixture *f, gconstpointer data)
{
  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, 200,
                                                   "{\"choices\": [{\"finish_reason\": \"stop\",\n"
                                                   "\"message\": {\"content\": \"Paris\"}}]}",
                                                   "Content-Type: application/json\r\n" });
  g_assert_true (ask (f, "compatible"));
}

static void
test_redirect (Fixture *f, gconstpointer provider)
{
  g_autoptr (DbaTestHttp) other = dba_test_http_new ();
  g_autofree char *location = g_strdup_printf ("Location: %s/\r\n", dba_test_http_get_url (other));

  dba_test_http_add (f->server, (DbaTestResponse){ "GET", 302, NULL, location });
  dba_test_http_add (f->server, (DbaTestResponse){ ROUTE, 303, NULL, location });

  g_assert_false (ask (f, provider));
  dba_test_assert_holds (f->error->message, "redirect");
  g_assert_cmpuint (dba_test_http_count (other, ""), ==, 0);
}

static void
test_not_running (void)
{
  g_autoptr (GSocket) held =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autoptr (DbaModel) model = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *url = NULL;

  g_assert_true (g_socket_bind (held, any, FALSE, NULL));
  bound = g_socket_get_local_address (held, NULL);
  url = g_strdup_printf ("http://127.0.0.1:%u",
                         g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));
  model = dba_model_new (&(DbaModelConfig){ dba_providers_find ("ollama"), .base_url = url }, NULL);

  g_assert_null (dba_test_model_ask (model, NULL, NULL, NULL, &error));
  dba_test_assert_holds (error->message, "Cannot reach Ollama");
  dba_test_assert_holds (dba_error_get_hint (error), "Check that it is running");
}

static void
add (const char *group, const char *name, gconstpointer data,
     void (*test) (Fixture *, gconstpointer))
{
  g_autofree char *path = g_strjoin ("/", "/failures", group, name, NULL);

  g_test_add (path, Fixture, data, set_up, test, tear_down);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    add ("refusal", refusals[i].name, &refusals[i], test_refusal);
  for (gsize i = 0; i < G_N_ELEMENTS (retries); i++)
    add ("retry", retries[i].name, &retries[i], test_retry);
  add ("retry", "waits-as-asked", NULL, test_waits_as_asked);
  add ("cancel", "wait", NULL, test_cancel_wait);
  add ("cancel", "stream", NULL, test_cancel_stream);
  add ("gateway", "not-streamed", NULL, test_not_streamed);
  add ("redirect", "bearer-token", "compatible", test_redirect);
  add ("redirect", "key-header", "anthropic", test_redirect);
  g_test_add_func ("/failures/not-running", test_not_running);

  return g_test_run ();
}
