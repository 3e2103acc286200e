#include "engines/mongodb/dba-mongoc.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <gmodule.h>

#define FIND(name) &&g_module_symbol (module, "mongoc_" #name, (gpointer *) &dba_mongoc.name)

DbaMongoc dba_mongoc;

/* It would print to standard output. What matters also comes back as an error. */
static void
log_cb (mongoc_log_level_t level, const char *domain, const char *message, void *user_data)
{
  g_debug ("libmongoc: %s", message);
}

/* Returns: what went wrong, or NULL. */
static gpointer
load (gpointer unused)
{
  GModule *module = g_module_open ("libmongoc-1.0.so.0", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);

  if (!(module != NULL DBA_MONGOC_FUNCTIONS (FIND)))
    return g_strdup (g_module_error ());

  g_module_make_resident (module);
  dba_mongoc.log_set_handler (log_cb, NULL);
  dba_mongoc.init ();
  return NULL;
}

gboolean
dba_mongoc_load (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *problem = g_once (&once, load, NULL);

  if (problem == NULL)
    return TRUE;

  g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("MongoDB’s driver cannot be loaded: %s"),
               problem);
  dba_error_set_hint (error, _ ("Install libmongoc 1.21 or a later 1.x: the package is "
                                "libmongoc-1.0-0 on Debian and mongo-c-driver on Fedora."));
  return FALSE;
}
