#include "llm/dba-model.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "llm/dba-failure.h"
#include "llm/dba-local.h"
#include "llm/dba-prices.h"
#include "llm/dba-wire.h"

#include <glib/gi18n.h>

/* What we assume of a model that neither its server nor our table describes. */
#define GUESSED_CONTEXT_TOKENS 32768
#define GUESSED_HOSTED_CONTEXT_TOKENS 128000

#define MAX_REPLY_MB 256

/* Gemini's limit, and the lowest. */
#define TEXTS_IN_A_BATCH 100

struct _DbaModel
{
  GObject parent_instance;
  DbaModelConfig config; /* its strings are in @strings */
  GUri *base;

  GMutex lock; /* for the rest, and for setting config.model; never held across I/O */
  GStringChunk *strings;
  DbaModelTraits traits;
  gboolean has_traits;
  gboolean has_replied;
};

G_DEFINE_FINAL_TYPE (DbaModel, dba_model, G_TYPE_OBJECT)

static void
dba_model_finalize (GObject *object)
{
  DbaModel *self = DBA_MODEL (object);

  g_clear_pointer (&self->base, g_uri_unref);
  g_string_chunk_free (self->strings);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_model_parent_class)->finalize (object);
}

static void
dba_model_class_init (DbaModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_model_finalize;
}

static void
dba_model_init (DbaModel *self)
{
  self->strings = g_string_chunk_new (256);
  g_mutex_init (&self->lock);
}

/* Our copy of @text without the space that pasting adds; NULL if nothing is left. */
static const char *
keep (DbaModel *self, const char *text)
{
  const char *copy = g_strstrip (g_string_chunk_insert (self->strings, text ?: ""));

  return *copy != '\0' ? copy : NULL;
}

static gboolean
fits_in_header (const char *text)
{
  for (; text != NULL && *text != '\0'; text++)
    if (!g_ascii_isprint (*text))
      return FALSE;

  return TRUE;
}

static gboolean
check_config (const DbaModelConfig *config, GError **error)
{
  const DbaProvider *provider = config->provider;
  const char *title = dba_model_config_get_title (config);

  if (config->base_url == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s needs an address"), title);
      dba_error_set_hint (error, _ ("Give one with --base-url, such as http://localhost:1234/v1."));
    }
  else if (config->api_key == NULL && provider->key_variable != NULL
           && g_str_equal (config->base_url, provider->base_url))
    dba_failure_set_keyless (error, config);
  else if (!fits_in_header (config->api_key))
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_AUTH,
                         _ ("The API key holds a line break or a character that no key has"));
  else if (!fits_in_header (config->referer) || !fits_in_header (config->app_title))
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         _ ("The referer and the application title must be one line of ASCII"));
  else
    return TRUE;

  return FALSE;
}

DbaModel *
dba_model_new (const DbaModelConfig *config, GError **error)
{
  g_autoptr (DbaModel) self = NULL;
  const DbaProvider *provider = config->provider;

  g_return_val_if_fail (provider != NULL, NULL);

  self = g_object_new (DBA_TYPE_MODEL, NULL);
  self->config = (DbaModelConfig){
    .provider = provider,
    .name = keep (self, config->name) ?: provider->id,
    .model = keep (self, config->model) ?: dba_prices_get_default_model (provider->id),
    .base_url = keep (self, config->base_url) ?: provider->base_url,
    .api_key = keep (self, config->api_key),
    .referer = keep (self, config->referer),
    .app_title = keep (self, config->app_title),
    .api_version = keep (self, config->api_version),
  };

  /* An address or key left over from another provider means nothing to a server of our own. */
  if (provider->wire->open != NULL)
    {
      self->config.base_url = provider->base_url;
      self->config.api_key = NULL;
    }

  if (check_config (&self->config, error))
    self->base = dba_endpoint_parse_base (self->config.base_url, provider->wire, error);

  return self->base != NULL ? g_steal_pointer (&self) : NULL;
}

const DbaModelConfig *
dba_model_get_config (DbaModel *self)
{
  g_return_val_if_fail (DBA_IS_MODEL (self), NULL);

  return &self->config;
}

gboolean
dba_model_is_local (DbaModel *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const DbaWire *wire = self->config.provider->wire;

  return wire->open != NULL
         || (wire->runs_itself != NULL && dba_http_is_loopback (self->base) && !self->traits.relayed
             && wire->runs_itself (self->config.model ?: ""));
}

char *
dba_model_dup_title (const char *provider_name, const char *model)
{
  if (model == NULL || g_strcmp0 (provider_name, DBA_PROVIDER_LOCAL) != 0)
    return g_strdup (model);

  return dba_local_find (model) != NULL ? g_strdup (dba_local_find (model)->title)
                                        : g_path_get_basename (model);
}

void
dba_model_set_greedy (DbaModel *self)
{
  self->config.greedy = TRUE;
}

static DbaEndpoint
get_endpoint (DbaModel *self, GCancellable *cancellable)
{
  return (DbaEndpoint){ .config = &self->config, .base = self->base, .cancellable = cancellable };
}

static gboolean
open_endpoint (DbaEndpoint *endpoint, GError **error)
{
  const DbaWire *wire = endpoint->config->provider->wire;

  return wire->open == NULL || wire->open (endpoint, error);
}

static void
close_endpoint (DbaEndpoint *endpoint)
{
  if (endpoint->socket_path != NULL)
    endpoint->config->provider->wire->close (endpoint);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DbaEndpoint, close_endpoint)

GStrv
dba_model_list (DbaModel *self, GCancellable *cancellable, GError **error)
{
  DbaEndpoint endpoint = get_endpoint (self, cancellable);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (!self->config.provider->wire->list (&endpoint, names, error))
    return NULL;

  return g_strv_builder_end (names);
}

static gboolean
ensure_model_name (DbaModel *self, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) names = NULL;

  if (g_atomic_pointer_get (&self->config.model) != NULL)
    return TRUE;

  names = dba_model_list (self, cancellable, error);
  if (names == NULL)
    return FALSE;

  g_mutex_lock (&self->lock);
  if (self->config.model == NULL)
    g_atomic_pointer_set (&self->config.model, keep (self, names[0]));
  g_mutex_unlock (&self->lock);

  if (self->config.model != NULL)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_NO_MODEL, _ ("%s has no model yet"),
               dba_model_config_get_title (&self->config));
  dba_error_set_hint (error, self->config.provider->wire->open != NULL
                                 ? _ ("Download one with “dbagent models pull”.")
                                 : _ ("Install one there, or name one with --model."));
  return FALSE;
}

gboolean
dba_model_warm_up (DbaModel *self, DbaModelFunc func, gpointer user_data, GCancellable *cancellable,
                   GError **error)
{
  g_auto (DbaEndpoint) endpoint = get_endpoint (self, cancellable);

  endpoint.func = func;
  endpoint.user_data = user_data;
  return ensure_model_name (self, cancellable, error) && open_endpoint (&endpoint, error);
}

static DbaModelTraits
guess_traits (const DbaModelConfig *config)
{
  gboolean hosted = config->provider->key_variable != NULL;
  DbaPrice price = { 0 };

  dba_prices_find (config->provider->id, config->model, &price);
  if (price.context_tokens == 0)
    price.context_tokens = hosted ? GUESSED_HOSTED_CONTEXT_TOKENS : GUESSED_CONTEXT_TOKENS;

  return (DbaModelTraits){ .context_tokens = price.context_tokens, .calls_tools = TRUE };
}

/* A server that does not describe its model may still chat, and if not, the chat gives the better
 * error. So only a cancellation fails here. It may also be down or still loading, so our guesses
 * stand for good only once it has been seen to reply. */
static gboolean
ask_for_traits (DbaModel *self, DbaEndpoint *endpoint, GError **error)
{
  const DbaWire *wire = self->config.provider->wire;
  gboolean described = TRUE;

  endpoint->traits = guess_traits (&self->config);
  endpoint->optional = TRUE;
  if (wire->load_traits != NULL)
    described = wire->load_traits (endpoint, &endpoint->traits, NULL);
  if (g_cancellable_set_error_if_cancelled (endpoint->cancellable, error))
    return FALSE;

  g_mutex_lock (&self->lock);
  self->traits = endpoint->traits;
  self->has_traits = described || self->has_replied;
  g_mutex_unlock (&self->lock);
  return TRUE;
}

gboolean
dba_model_load_traits (DbaModel *self, DbaModelTraits *traits, GCancellable *cancellable,
                       GError **error)
{
  g_auto (DbaEndpoint) endpoint = get_endpoint (self, cancellable);
  gboolean known = FALSE;

  g_mutex_lock (&self->lock);
  known = self->has_traits;
  endpoint.traits = self->traits;
  g_mutex_unlock (&self->lock);

  if (!known
      && (!ensure_model_name (self, cancellable, error) || !open_endpoint (&endpoint, error)
          || !ask_for_traits (self, &endpoint, error)))
    return FALSE;

  *traits = endpoint.traits;
  return TRUE;
}

static gboolean
read_stream (const DbaEndpoint *endpoint, GInputStream *stream, DbaReply *reply, GError **error)
{
  g_autoptr (GError) cause = NULL;
  char buffer[16384];
  gssize length = 1;

  for (gsize total = 0; length > 0 && !reply->closed; total += length)
    {
      length = g_input_stream_read (stream, buffer, sizeof buffer, endpoint->cancellable, &cause);
      if (length > 0 && !dba_reply_feed (reply, buffer, length, error))
        return FALSE;
      if (total > (gsize) MAX_REPLY_MB * 1000 * 1000)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("The reply is longer than %d MB"),
                       MAX_REPLY_MB);
          return FALSE;
        }
    }

  if (g_cancellable_set_error_if_cancelled (endpoint->cancellable, error))
    return FALSE;
  if (cause != NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL, _ ("The reply from %s broke off: %s"),
                 dba_model_config_get_title (endpoint->config), cause->message);

  return cause == NULL;
}

/* Some gateways ignore "stream", and others report an error as a plain body under status 200. */
static gboolean
read_body (const DbaEndpoint *endpoint, SoupMessage *message, GInputStream *stream, DbaReply *reply,
           GError **error)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  g_autoptr (GString) text = NULL;

  if (endpoint->config->provider->wire->format != DBA_EVENT_FORMAT_SSE
      || g_strcmp0 (soup_message_headers_get_content_type (headers, NULL), "application/json") != 0)
    return read_stream (endpoint, stream, reply, error);

  text =
      dba_http_read_all (stream, (gsize) MAX_REPLY_MB * 1000 * 1000, endpoint->cancellable, error);
  return text != NULL && dba_reply_feed_whole (reply, text->str, error);
}

static DbaMessage *
exchange (const DbaEndpoint *endpoint, const DbaRequest *request, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autofree char *path = endpoint->config->provider->wire->write_request (endpoint, request, body);
  g_autoptr (DbaReply) reply =
      dba_reply_new (endpoint->config, endpoint->func, endpoint->user_data);
  g_autoptr (SoupMessage) message = NULL;
  g_autoptr (GInputStream) stream = dba_endpoint_send (endpoint, path, body, &message, error);

  if (stream == NULL || !read_body (endpoint, message, stream, reply, error))
    return NULL;

  return dba_reply_finish (reply, error);
}

static gboolean
sends_native (const DbaEndpoint *endpoint, const DbaRequest *request)
{
  for (guint i = 0; i < request->messages->len; i++)
    if (dba_wire_get_native (endpoint, request->messages->pdata[i]) != NULL)
      return TRUE;

  return FALSE;
}

static void
settle_cost (DbaModel *self, DbaUsage *usage)
{
  if (dba_model_is_local (self))
    usage->cost = 0;
  else if (usage->cost < 0)
    usage->cost = dba_prices_estimate (self->config.provider->id, self->config.model, usage);
}

DbaMessage *
dba_model_complete (DbaModel *self, const DbaRequest *request, DbaModelFunc func,
                    gpointer user_data, GCancellable *cancellable, GError **error)
{
  g_auto (DbaEndpoint) endpoint = get_endpoint (self, cancellable);
  g_autoptr (GError) failure = NULL;
  DbaMessage *reply = NULL;

  g_return_val_if_fail (request->messages != NULL, NULL);

  endpoint.func = func;
  endpoint.user_data = user_data;
  if (!ensure_model_name (self, cancellable, error) || !open_endpoint (&endpoint, error)
      || !dba_model_load_traits (self, &endpoint.traits, cancellable, error))
    return NULL;

  reply = exchange (&endpoint, request, &failure);

  /* A signature can cover the system prompt, the tools and the account. After one of those has
   * changed, the conversation goes on only without its old reasoning. */
  if (dba_failure_is_stale_reasoning (failure) && sends_native (&endpoint, request))
    {
      g_clear_error (&failure);
      endpoint.omit_native = TRUE;
      reply = exchange (&endpoint, request, &failure);
    }

  if (reply == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  g_mutex_lock (&self->lock);
  self->has_replied = TRUE;
  g_mutex_unlock (&self->lock);

  settle_cost (self, &reply->usage);
  return reply;
}

/* NULL unless @node is a list of numbers. */
static GArray *
read_vector (JsonNode *node)
{
  JsonArray *numbers = JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
  g_autoptr (GArray) vector = g_array_new (FALSE, FALSE, sizeof (float));

  for (guint i = 0; i < dba_json_array_get_length (numbers); i++)
    {
      JsonNode *number = json_array_get_element (numbers, i);
      float value = 0;

      if (!JSON_NODE_HOLDS_VALUE (number))
        return NULL;
      value = json_node_get_double (number);
      g_array_append_val (vector, value);
    }

  return vector->len > 0 ? g_steal_pointer (&vector) : NULL;
}

static gboolean
embed_batch (const DbaEndpoint *endpoint, const char *const *texts, GPtrArray *vectors,
             GError **error)
{
  g_autoptr (JsonArray) answers = json_array_new ();
  g_autoptr (JsonArray) batch = json_array_new ();
  guint wanted = vectors->len;

  for (guint i = 0; i < TEXTS_IN_A_BATCH && texts[i] != NULL; i++, wanted++)
    json_array_add_string_element (batch, *texts[i] != '\0' ? texts[i] : " ");
  if (!endpoint->config->provider->wire->embed (endpoint, batch, answers, error))
    return FALSE;

  for (guint i = 0; i < json_array_get_length (answers); i++)
    {
      GArray *vector = read_vector (json_array_get_element (answers, i));

      if (vector != NULL)
        g_ptr_array_add (vectors, vector);
    }

  if (vectors->len != wanted)
    g_set_error (error, DBA_ERROR, DBA_ERROR_MODEL,
                 _ ("%s did not give an embedding for each text"),
                 dba_model_config_get_title (endpoint->config));

  return vectors->len == wanted;
}

GPtrArray *
dba_model_embed (DbaModel *self, const char *const *texts, DbaModelFunc func, gpointer user_data,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) vectors = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  DbaEndpoint endpoint = get_endpoint (self, cancellable);

  if (self->config.provider->wire->embed == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("%s gives no embeddings"),
                   dba_model_config_get_title (&self->config));
      return NULL;
    }

  endpoint.func = func;
  endpoint.user_data = user_data;
  if (!ensure_model_name (self, cancellable, error))
    return NULL;
  while (texts[vectors->len] != NULL)
    if (!embed_batch (&endpoint, texts + vectors->len, vectors, error))
      return NULL;

  return g_steal_pointer (&vectors);
}
