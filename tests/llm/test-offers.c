/* What a provider offers besides replies: its list of models, their traits, embeddings, prices. */

#include "base/dba-error.h"
#include "llm/dba-prices.h"
#include "support/test-llm.h"
#include "support/test-support.h"

/* In the bodies, ' stands for ". */
typedef struct
{
  const char *route, *body;
} Page;

static DbaModel *
serve (DbaTestHttp *server, const char *provider, const char *model, const Page *pages)
{
  for (; pages->route != NULL; pages++)
    {
      g_autofree char *body = g_strdelimit (g_strdup (pages->body), "'", '"');

      dba_test_http_add (server, (DbaTestResponse){ pages->route, 200, body });
    }

  return dba_test_model_new (server, provider, model);
}

typedef struct
{
  const char *path, *provider, *outcome;
  Page pages[3];
} Case;

static const Case lists[] = {
  { "/offers/list/openai",
    "openai",
    "gpt-x",
    { { "GET /models", "{'data': [{'id': 'text-embedding-3'}, {'id': 'gpt-x'}, {}]}" } } },
  { "/offers/list/openrouter",
    "openrouter",
    "a/b",
    { { "GET /key", "{'data': {}}" }, { "GET /models", "{'data': [{'id': 'a/b'}]}" } } },
  { "/offers/list/none", "compatible", "", { { "GET /models", "{'data': null}" } } },
  { "/offers/list/anthropic",
    "anthropic",
    "c",
    { { "GET /v1/models?limit=1000", "{'data': [{'id': 'c'}]}" } } },
  { "/offers/list/gemini",
    "gemini",
    "a b",
    { { "GET /v1beta/models", "{'models': [{'name': 'models/a'}], 'nextPageToken': 'x+'}" },
      { "GET /v1beta/models?pageSize=1000&pageToken=x%2B",
        "{'models': [{'name': 'models/b'}, {'name': 'models/aqa', 'supportedGenerationMethods': "
        "['generateAnswer']}]}" } } },
  { "/offers/list/ollama",
    "ollama",
    "here there",
    { { "GET /api/tags", "{'models': [{'name': 'there', 'remote_host': 'x'}, {'name': 'here'}, "
                         "{'name': 'minilm', 'details': {'family': 'bert'}}]}" } } },
};

static void
test_list (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autoptr (DbaModel) model = serve (server, c->provider, NULL, c->pages);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = dba_model_list (model, NULL, &error);
  g_autofree char *joined = NULL;

  g_assert_no_error (error);
  joined = g_strjoinv (" ", names);
  g_assert_cmpstr (joined, ==, c->outcome);
}

static void
test_public_list_wrong_key (void)
{
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autoptr (DbaModel) model =
      serve (server, "openrouter", NULL, (Page[]){ { "GET /models", "{'data': []}" }, { 0 } });
  g_autoptr (GError) error = NULL;

  dba_test_http_add (server, (DbaTestResponse){ "GET /key", 401 });
  g_assert_null (dba_model_list (model, NULL, &error));
  g_assert_error (error, DBA_ERROR, DBA_ERROR_AUTH);
}

static const Case traits[] = {
  { "/offers/traits/unsaid", "compatible", "32768 tools" },
  { "/offers/traits/openrouter",
    "openrouter",
    "9000",
    { { "GET /models", "{'data': [{'id': 'x'}, {'id': 'm', 'context_length': 9000, "
                       "'supported_parameters': []}]}" } } },
  { "/offers/traits/llama",
    "compatible",
    "2048 small",
    { { "GET /models", "{'data': [{'id': 'x', 'owned_by': 'llamacpp', 'meta': {'n_params': 9}}]}" },
      { "GET /props", "{'default_generation_settings': {'n_ctx': 2048}, 'chat_template_caps': "
                      "{'supports_tool_calls': false}}" } } },
  { "/offers/traits/anthropic",
    "anthropic",
    "7000 tools",
    { { "GET /v1/models/m", "{'max_input_tokens': 7000}" } } },
  { "/offers/traits/gemini",
    "gemini",
    "6000 tools",
    { { "GET /v1beta/models/m", "{'inputTokenLimit': 6000}" } } },
  { "/offers/traits/ollama",
    "ollama",
    "4096 small local",
    { { "POST /api/show", "{'capabilities': ['completion'], 'model_info': {'x.context_length': "
                          "4096, 'general.architecture': 'x', 'general.parameter_count': 9}}" } } },
  { "/offers/traits/ollama-cloud",
    "ollama",
    "32768 tools",
    { { "POST /api/show", "{'remote_host': 'x', 'capabilities': ['tools']}" } } },
};

static void
test_traits (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autoptr (DbaModel) model = serve (server, c->provider, "m", c->pages);
  g_autofree char *outcome = NULL;
  DbaModelTraits found = { 0 };

  g_assert_true (dba_model_load_traits (model, &found, NULL, NULL));
  outcome =
      g_strdup_printf ("%u%s%s%s", found.context_tokens, found.calls_tools ? " tools" : "",
                       found.small ? " small" : "", dba_model_is_local (model) ? " local" : "");
  g_assert_cmpstr (outcome, ==, c->outcome);
}

/* The outcome is a part of the request, or of the error. */
static const Case embeddings[] = {
  { "/offers/embed/openai",
    "openai",
    "\"input\":[\"a\",\" \"]",
    { { "POST /embeddings",
        "{'data': [{'index': 1, 'embedding': [3, 4]}, {'index': 0, 'embedding': [1, 0.5]}]}" } } },
  { "/offers/embed/gemini",
    "gemini",
    "{\"model\":\"models/m\",\"content\":{\"parts\":[{\"text\":\"a",
    { { "POST /v1beta/models/m:batchEmbedContents",
        "{'embeddings': [{'values': [1, 0.5]}, {'values': [3, 4]}]}" } } },
  { "/offers/embed/ollama",
    "ollama",
    "\"input\":[\"a\",\" \"]",
    { { "POST /api/embed", "{'embeddings': [[1, 0.5], [3, 4]]}" } } },
  { "/offers/embed/error/too-few",
    "ollama",
    "an embedding for each text",
    { { "POST /api/embed", "{'embeddings': [[1, 0.5], null]}" } } },
  { "/offers/embed/error/none", "anthropic", "Anthropic gives no embeddings" },
};

static void
test_embed (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (DbaTestHttp) server = dba_test_http_new ();
  g_autoptr (DbaModel) model = serve (server, c->provider, "m", c->pages);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) vectors =
      dba_model_embed (model, (const char *[]){ "a", "", NULL }, NULL, NULL, NULL, &error);

  if (strstr (c->path, "/error/") != NULL)
    {
      g_assert_null (vectors);
      dba_test_assert_holds (error->message, c->outcome);
      return;
    }

  g_assert_no_error (error);
  dba_test_assert_holds (dba_test_http_get (server, "POST", 0)->body, c->outcome);
  g_assert_cmpuint (vectors->len, ==, 2);
  g_assert_cmpfloat (g_array_index ((GArray *) vectors->pdata[0], float, 1), ==, 0.5);
  g_assert_cmpfloat (g_array_index ((GArray *) vectors->pdata[1], float, 0), ==, 3);
}

static void
test_prices (void)
{
  DbaUsage usage = {
    .input_tokens = 1000, .output_tokens = 100, .cache_read_tokens = 600, .cache_write_tokens = 200
  };

  g_assert_cmpfloat_with_epsilon (
      dba_prices_estimate ("anthropic", "claude-haiku-4-5-20251001", &usage),
      (200 * 1 + 600 * 0.1 + 200 * 1.25 + 100 * 5) / 1e6, 1e-12);
  g_assert_cmpfloat (dba_prices_estimate ("anthropic", "unheard-of", &usage), <, 0);

  usage.input_tokens = 300000;
  g_assert_cmpfloat (dba_prices_estimate ("openai", "gpt-5.5", &usage), <, 0);
  usage.input_tokens = -1;
  g_assert_cmpfloat (dba_prices_estimate ("openai", "gpt-4o", &usage), <, 0);
}

static void
test_hosted_defaults (void)
{
  for (const DbaProvider *const *row = dba_providers_get_all (); *row != NULL; row++)
    if ((*row)->key_variable != NULL)
      g_assert_nonnull (dba_prices_get_default_model ((*row)->id));
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    g_test_add_data_func (lists[i].path, &lists[i], test_list);
  g_test_add_func ("/offers/list/public-with-wrong-key", test_public_list_wrong_key);
  for (gsize i = 0; i < G_N_ELEMENTS (traits); i++)
    g_test_add_data_func (traits[i].path, &traits[i], test_traits);
  for (gsize i = 0; i < G_N_ELEMENTS (embeddings); i++)
    g_test_add_data_func (embeddings[i].path, &embeddings[i], test_embed);
  g_test_add_func ("/offers/prices", test_prices);
  g_test_add_func ("/offers/hosted-defaults", test_hosted_defaults);

  return g_test_run ();
}
