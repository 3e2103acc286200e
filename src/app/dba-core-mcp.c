#include "app/dba-core-mcp.h"

#include "app/dba-mcp-file.h"
#include "base/dba-error.h"
#include "base/dba-task.h"

#include <glib/gi18n.h>

#define KEY "mcp-clients"

/* For the array under KEY, which is replaced and never changed. Dropping one may stop servers, so
 * that is done without the lock and off the main loop. */
G_LOCK_DEFINE_STATIC (clients);

static GPtrArray *
new_clients (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) dba_mcp_client_unref);
}

static DbaMcpClient *
find_client (GPtrArray *clients, const char *name)
{
  for (guint i = 0; clients != NULL && i < clients->len; i++)
    if (g_str_equal (dba_mcp_client_get_entry (clients->pdata[i])->name, name))
      return clients->pdata[i];

  return NULL;
}

static void settings_changed_cb (DbaCore *self);

/* Keeps a client for each of @entries that is turned on: the one that it had, unless that differs
 * or is named @renewed. It starts nothing. */
static GPtrArray *
keep_clients (DbaCore *self, GPtrArray *entries, const char *renewed)
{
  g_autoptr (GPtrArray) before = NULL;
  GPtrArray *clients = new_clients ();

  G_LOCK (clients);
  if ((before = g_object_steal_data (G_OBJECT (self), KEY)) == NULL)
    g_signal_connect_object (dba_core_get_settings (self), "changed",
                             G_CALLBACK (settings_changed_cb), self, G_CONNECT_SWAPPED);

  for (guint i = 0; entries != NULL && i < entries->len; i++)
    {
      DbaMcpEntry *entry = entries->pdata[i];
      DbaMcpClient *old =
          g_strcmp0 (entry->name, renewed) != 0 ? find_client (before, entry->name) : NULL;
      gboolean will_do = old != NULL && dba_mcp_entry_equal (dba_mcp_client_get_entry (old), entry);

      if (!entry->disabled)
        g_ptr_array_add (clients, will_do ? dba_mcp_client_ref (old) : dba_mcp_client_new (entry));
    }

  g_object_set_data_full (G_OBJECT (self), KEY, g_ptr_array_ref (clients),
                          (GDestroyNotify) g_ptr_array_unref);
  G_UNLOCK (clients);
  return clients;
}

static gboolean
is_allowed (DbaCore *self)
{
  return dba_settings_get_boolean (dba_core_get_settings (self), "safety.allow_mcp");
}

static void
prune_worker (GTask *task, gpointer self, gpointer unused, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) entries =
      is_allowed (self) ? dba_mcp_file_read (dba_core_get_settings (self), NULL) : NULL;

  g_ptr_array_unref (keep_clients (self, entries, NULL));
  dba_task_return (task, NULL, NULL, NULL);
}

static void
settings_changed_cb (DbaCore *self)
{
  dba_task_run (self, prune_worker, NULL, NULL, NULL, NULL, NULL);
}

static guint
get_timeout (DbaCore *self)
{
  return dba_settings_get_int (dba_core_get_settings (self), "mcp.timeout_ms");
}

DbaMcpHub *
dba_core_open_mcp (DbaCore *self, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) entries = NULL, clients = NULL;
  g_autoptr (GError) error = NULL;
  DbaMcpHub *hub = NULL;

  if (!is_allowed (self))
    return NULL;

  entries = dba_mcp_file_read (dba_core_get_settings (self), &error);
  clients = keep_clients (self, entries, NULL);
  hub = dba_mcp_hub_new (clients, get_timeout (self), cancellable);
  hub->asks = dba_settings_get_boolean (dba_core_get_settings (self), "mcp.ask");
  if (error != NULL)
    g_ptr_array_add (hub->problems,
                     g_strdup_printf (_ ("No MCP server is available. %s"), error->message));

  return hub;
}

static DbaMcpEntry *
find_entry (GPtrArray *entries, const char *name, GError **error)
{
  for (guint i = 0; i < entries->len; i++)
    if (g_str_equal (((DbaMcpEntry *) entries->pdata[i])->name, name))
      return entries->pdata[i];

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("There is no MCP server “%s”"), name);
  dba_error_set_hint (error, _ ("“dbagent mcp list” lists them."));
  return NULL;
}

DbaMcpHub *
dba_core_test_mcp_server (DbaCore *self, const char *name, char **version,
                          GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) entries = dba_mcp_file_read (dba_core_get_settings (self), error);
  DbaMcpEntry *entry = entries != NULL ? find_entry (entries, name, error) : NULL;
  g_autofree char *failed_before = dba_core_dup_mcp_failure (self, name);
  g_autoptr (GPtrArray) clients = new_clients ();
  g_autoptr (DbaMcpHub) hub = NULL;
  g_autofree char *failure = NULL;

  if (entry == NULL)
    return NULL;
  if (failed_before != NULL)
    g_ptr_array_unref (keep_clients (self, entries, name));

  g_ptr_array_add (clients, dba_mcp_client_new (entry));
  hub = dba_mcp_hub_new (clients, get_timeout (self), cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if ((failure = dba_mcp_client_dup_failure (clients->pdata[0])) != NULL)
    {
      g_set_error_literal (error, DBA_ERROR,
                           entry->problem != NULL ? DBA_ERROR_USAGE : DBA_ERROR_CONNECT, failure);
      return NULL;
    }

  if (version != NULL)
    *version = dba_mcp_client_dup_version (clients->pdata[0]);
  return g_steal_pointer (&hub);
}

char *
dba_core_dup_mcp_failure (DbaCore *self, const char *name)
{
  DbaMcpClient *client = NULL;
  char *failure = NULL;

  G_LOCK (clients);
  if ((client = find_client (g_object_get_data (G_OBJECT (self), KEY), name)) != NULL)
    failure = dba_mcp_client_dup_failure (client);
  G_UNLOCK (clients);

  return failure;
}
