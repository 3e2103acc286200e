#include "app/dba-core-search.h"

#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "knowledge/dba-redis.h"
#include "knowledge/dba-search-state.h"

#include <glib/gi18n.h>

static char *
dup_redis_url (GObject *core)
{
  return dba_settings_dup_string (dba_core_get_settings (DBA_CORE (core)), "schema.redis_url");
}

static DbaModel *
open_embedder (GObject *core, GCancellable *cancellable, GError **error)
{
  return dba_core_open_embedder (DBA_CORE (core), cancellable, error);
}

static DbaCacheLimits
get_cache_limits (GObject *core)
{
  DbaSettings *settings = dba_core_get_settings (DBA_CORE (core));

  return (DbaCacheLimits){
    .memory_items = dba_settings_get_int (settings, "schema.cache_items"),
    .memory_seconds = dba_settings_get_int (settings, "schema.cache_seconds"),
    .redis_seconds = dba_settings_get_int (settings, "schema.redis_seconds"),
  };
}

void
dba_core_attach_search (DbaCore *self, DbaGuard *guard)
{
  static const DbaSearchSource source = { dup_redis_url, open_embedder, get_cache_limits };

  dba_search_state_attach (guard, &source, G_OBJECT (self));
}

gboolean
dba_core_save_redis_password (DbaCore *self, const char *password, GCancellable *cancellable,
                              GError **error)
{
  g_autofree char *url = dup_redis_url (G_OBJECT (self));
  g_autofree char *id = dba_redis_dup_secret_id (url ?: "");
  g_autoptr (GPtrArray) guards = dba_core_list_open_databases (self);
  g_autoptr (GError) cause = NULL;

  if (*password == '\0')
    dba_secrets_clear (id, cancellable);
  else if (!dba_secrets_store (id, _ ("DB Agent’s Redis password"), password, cancellable, &cause))
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                 _ ("The password is kept only until you quit: %s"), cause->message);

  for (guint i = 0; i < guards->len; i++)
    dba_search_state_forgive (guards->pdata[i]);

  return cause == NULL;
}
