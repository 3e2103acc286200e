#include "ui/models/dba-provider-check.h"

#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "ui/models/dba-model-rows.h"

#include <glib/gi18n.h>

void
dba_provider_check_free (DbaProviderCheck *self)
{
  g_free (self->name);
  g_free (self->base_url);
  g_free (self->key);
  g_free (self->key_variable);
  g_strfreev (self->models);
  g_free (self->usual_model);
  g_clear_error (&self->keyring_error);
  g_free (self);
}

static const DbaGateway *
find_gateway (GPtrArray *gateways, const char *name)
{
  for (guint i = 0; i < gateways->len; i++)
    if (g_str_equal (((DbaGateway *) gateways->pdata[i])->name, name))
      return gateways->pdata[i];

  return NULL;
}

/* @model, which may be NULL, with what was typed in place of its key and address. */
static DbaModel *
open_as_typed (DbaProviderCheck *self, DbaModel *model, const DbaGateway *saved, GError **error)
{
  DbaModelConfig config = {
    .provider = dba_providers_find (self->name) ?: dba_providers_find (DBA_PROVIDER_COMPATIBLE),
    .name = self->name,
    .base_url = saved != NULL ? saved->base_url : NULL,
  };

  if (model != NULL)
    config = *dba_model_get_config (model);
  config.api_key = self->key ?: config.api_key;
  config.base_url = self->base_url ?: config.base_url;

  return dba_model_new (&config, error);
}

static DbaModel *
open_model (DbaProviderCheck *self, DbaCore *core, const DbaGateway *saved,
            GCancellable *cancellable, GError **error)
{
  gboolean typed = self->key != NULL || self->base_url != NULL;
  g_autoptr (DbaModel) model =
      dba_core_open_model (core, self->name, NULL, cancellable, typed ? NULL : error);
  const DbaModelConfig *config = model != NULL ? dba_model_get_config (model) : NULL;

  self->has_key = config != NULL && config->api_key != NULL;
  if (self->has_key)
    self->key_variable = g_strdup (dba_model_find_key_variable (
        core, config, saved != NULL ? saved->key_env : config->provider->key_variable));

  return typed ? open_as_typed (self, model, saved, error) : g_steal_pointer (&model);
}

static gboolean
save_gateway (DbaProviderCheck *self, DbaCore *core, const DbaGateway *saved, GError **error)
{
  DbaGateway gateway = saved != NULL ? *saved : (DbaGateway){ .name = self->name };

  gateway.base_url = self->base_url;
  return dba_core_save_gateway (core, &gateway, error);
}

static void
store_key (DbaProviderCheck *self, const char *id, const DbaModelConfig *config,
           GCancellable *cancellable)
{
  g_autofree char *label =
      g_strdup_printf (_ ("DB Agent: API key for %s"), dba_model_config_get_title (config));

  dba_secrets_store (id, label, self->key, cancellable, &self->keyring_error);
  self->has_key = TRUE;
  g_clear_pointer (&self->key_variable, g_free);
}

gboolean
dba_provider_check_run (DbaProviderCheck *self, DbaCore *core, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (GPtrArray) gateways = dba_core_list_gateways (core, error);
  const DbaGateway *saved = gateways != NULL ? find_gateway (gateways, self->name) : NULL;
  g_autofree char *id = g_strconcat ("provider/", self->name, NULL);
  g_autoptr (DbaModel) model = NULL;

  if (gateways == NULL)
    return FALSE;
  if (self->is_new && (saved != NULL || dba_providers_find (self->name) != NULL))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The name “%s” is taken"), self->name);
      return FALSE;
    }

  if (self->forgets_key)
    dba_secrets_clear (id, cancellable);

  model = open_model (self, core, saved, cancellable, error);
  self->models = model != NULL ? dba_model_list (model, cancellable, error) : NULL;
  if (self->models == NULL || (self->base_url != NULL && !save_gateway (self, core, saved, error)))
    return FALSE;

  self->usual_model = g_strdup (dba_model_get_config (model)->model);
  if (self->key != NULL)
    store_key (self, id, dba_model_get_config (model), cancellable);

  return TRUE;
}
