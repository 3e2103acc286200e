/* From a provider's or a gateway's name to a model with its key. */

#include "app/dba-core.h"

#include "app/dba-core-search.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-secrets.h"

#include <glib/gi18n.h>

#define LAST_MODEL "dba-last-model"
#define LAST_EMBEDDER "dba-last-embedder"
#define STAMP "dba-settings-stamp"

/* For those three. */
static GMutex lock;

static const DbaGateway *
find_gateway (GPtrArray *gateways, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (const DbaProvider *const *provider = dba_providers_get_all (); *provider != NULL; provider++)
    g_ptr_array_add (names, (gpointer) (*provider)->id);

  for (guint i = 0; i < gateways->len; i++)
    {
      const DbaGateway *gateway = gateways->pdata[i];

      if (g_str_equal (gateway->name, name))
        return gateway;
      g_ptr_array_add (names, gateway->name);
    }

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no provider “%s”"), name);
  if (!dba_text_hint_nearest (error, name, (const char *const *) names->pdata))
    dba_error_set_hint (error, _ ("“dbagent provider list” shows them all."));
  return NULL;
}

static char *
dup_variable (DbaSettings *settings, const char *name)
{
  return name != NULL ? dba_settings_dup_variable (settings, name) : NULL;
}

/* A key typed a moment ago comes first, and the keyring, which may be slow, last. */
static char *
find_key (DbaSettings *settings, const DbaModelConfig *config, const char *variable,
          GCancellable *cancellable, GError **keyring_error)
{
  g_autofree char *id = g_strconcat ("provider/", config->name, NULL);
  char *key = dba_secrets_recall (id);

  key = key ?: dba_settings_dup_for_provider (settings, "llm.api_key", config->name);
  key = key ?: dup_variable (settings, variable);
  if (key == NULL
      && (variable != NULL || g_str_equal (config->provider->id, DBA_PROVIDER_COMPATIBLE)))
    key = dba_secrets_lookup (id, cancellable, keyring_error);

  return key;
}

static gboolean
is_same_config (const DbaModelConfig *a, const DbaModelConfig *b)
{
  return g_strcmp0 (a->name, b->name) == 0 && g_strcmp0 (a->model, b->model) == 0
         && g_strcmp0 (a->base_url, b->base_url) == 0 && g_strcmp0 (a->api_key, b->api_key) == 0
         && g_strcmp0 (a->referer, b->referer) == 0 && g_strcmp0 (a->app_title, b->app_title) == 0
         && g_strcmp0 (a->api_version, b->api_version) == 0;
}

/* A model keeps its connections and what it has learnt of the server, so the last one is reused. */
static DbaModel *
make_model (DbaCore *self, const char *slot, const DbaModelConfig *config, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autoptr (DbaModel) model = dba_model_new (config, error);
  DbaModel *last = g_object_get_data (G_OBJECT (self), slot);

  if (model == NULL)
    return NULL;
  if (last != NULL && is_same_config (dba_model_get_config (last), dba_model_get_config (model)))
    return g_object_ref (last);

  g_object_set_data_full (G_OBJECT (self), slot, g_object_ref (model), g_object_unref);
  return g_steal_pointer (&model);
}

/* A built-in provider is a gateway with nothing filled in but its key's variable. */
static DbaModel *
open_through (DbaCore *self, const char *slot, const DbaProvider *provider,
              const DbaGateway *gateway, const char *model, GCancellable *cancellable,
              GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self);
  g_autofree char *set_model = dba_settings_dup_for_provider (settings, "llm.model", gateway->name);
  g_autofree char *set_url =
      dba_settings_dup_for_provider (settings, "llm.base_url", gateway->name);
  g_autofree char *own_url = dup_variable (settings, provider->url_variable);
  g_autofree char *referer = dba_settings_dup_string (settings, "llm.openrouter.referer");
  g_autofree char *title = dba_settings_dup_string (settings, "llm.openrouter.title");
  g_autofree char *version = dba_settings_dup_string (settings, "llm.gemini.api_version");
  g_autoptr (GError) keyring_error = NULL;
  g_autofree char *key = NULL;
  DbaModelConfig config = {
    .provider = provider,
    .name = gateway->name,
    .model = model ?: set_model ?: gateway->model,
    .base_url = set_url ?: gateway->base_url ?: own_url,
    .referer = referer,
    .app_title = title,
    .api_version = version,
  };

  config.api_key = key =
      find_key (settings, &config, gateway->key_env, cancellable, &keyring_error);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  /* Whatever stands in for a provider at another address may well need no key. */
  if (key == NULL && gateway->key_env != NULL && set_url == NULL && own_url == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_NO_MODEL, _ ("There is no API key for %s"),
                   gateway->base_url != NULL ? gateway->name : provider->title);
      if (g_error_matches (keyring_error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
        dba_error_set_hint (error, _ ("%s. Unlock it, or set the variable %s."),
                            keyring_error->message, gateway->key_env);
      else
        dba_error_set_hint (error,
                            _ ("Set the variable %s, or enter the key when choosing a model."),
                            gateway->key_env);
      return NULL;
    }

  return make_model (self, slot, &config, error);
}

static DbaModel *
open_model (DbaCore *self, const char *slot, const char *provider, const char *model,
            GCancellable *cancellable, GError **error)
{
  g_autofree char *name =
      g_strdup (provider) ?: dba_settings_dup_string (dba_core_get_settings (self), "llm.provider");
  const DbaProvider *built_in = name != NULL ? dba_providers_find (name) : NULL;
  g_autoptr (GPtrArray) gateways = NULL;
  const DbaGateway *gateway = NULL;

  if (name == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_NO_MODEL, _ ("No model has been set up"));
      dba_error_set_hint (error,
                          _ ("Choose one in the window, name one with --provider, or run “dbagent "
                             "models pull” to download one that needs no account."));
      return NULL;
    }

  if (built_in != NULL)
    {
      DbaGateway direct = { .name = name, .key_env = (char *) built_in->key_variable };

      /* A compatible server may need no key, and takes the general one if it does. */
      if (built_in->base_url == NULL)
        direct.key_env = NULL;
      return open_through (self, slot, built_in, &direct, model, cancellable, error);
    }

  if ((gateways = dba_core_list_gateways (self, error)) == NULL
      || (gateway = find_gateway (gateways, name, error)) == NULL)
    return NULL;

  return open_through (self, slot, dba_providers_find (DBA_PROVIDER_COMPATIBLE), gateway, model,
                       cancellable, error);
}

DbaModel *
dba_core_open_model (DbaCore *self, const char *provider, const char *model,
                     GCancellable *cancellable, GError **error)
{
  return open_model (self, LAST_MODEL, provider, model, cancellable, error);
}

static DbaModel *
dup_stamped_embedder (DbaCore *self, const char *stamp)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  DbaModel *last = g_object_get_data (G_OBJECT (self), LAST_EMBEDDER);

  return last != NULL && g_strcmp0 (g_object_get_data (G_OBJECT (last), STAMP), stamp) == 0
             ? g_object_ref (last)
             : NULL;
}

/* Each search asks for it, so its key is looked up only once a minute, or when a setting changes.
 */
DbaModel *
dba_core_open_embedder (DbaCore *self, GCancellable *cancellable, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self);
  g_autofree char *model = dba_settings_dup_string (settings, "schema.embed_model");
  g_autofree char *provider = NULL;
  g_autofree char *url = NULL;
  g_autofree char *stamp = NULL;
  DbaModel *embedder = NULL;

  if (model == NULL)
    return NULL;

  provider = dba_settings_dup_string (settings, "schema.embed_provider")
                 ?: dba_settings_dup_string (settings, "llm.provider");
  url = dba_settings_dup_string (settings, "llm.base_url");
  stamp = g_strdup_printf ("%s\n%s\n%s\n%" G_GINT64_FORMAT, provider ?: "", model, url ?: "",
                           g_get_monotonic_time () / G_TIME_SPAN_MINUTE);
  if ((embedder = dup_stamped_embedder (self, stamp)) != NULL)
    return embedder;

  embedder = open_model (self, LAST_EMBEDDER, provider, model, cancellable, error);
  if (embedder != NULL)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

      g_object_set_data_full (G_OBJECT (embedder), STAMP, g_steal_pointer (&stamp), g_free);
    }

  return embedder;
}

gboolean
dba_core_save_model (DbaCore *self, const char *provider, const char *model, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self);

  return dba_settings_save (settings, "llm.provider", provider, error)
         && dba_settings_save (settings, "llm.model", model, error);
}
