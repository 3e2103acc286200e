#include "engines/duckdb/dba-duckdb-library.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-driver.h"
#include "engines/duckdb/dba-duckdb-errors.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>
#include <gmodule.h>

#define SYMBOL(type, name, parameters) { "duckdb_" #name, (gpointer *) &dba_duckdb.name },

DbaDuckdbLibrary dba_duckdb;

static char *
find_library (void)
{
  const char *chosen = g_getenv ("DBAGENT_DUCKDB_LIBRARY");
  g_autofree char *ours = dba_files_build_data_path ("duckdb/lib/libduckdb.so");

  if (chosen != NULL && *chosen != '\0')
    return g_strdup (chosen);

  return g_strdup (g_file_test (ours, G_FILE_TEST_EXISTS) ? ours : "libduckdb.so");
}

static gboolean
load (GError **error)
{
  static const struct
  {
    const char *name;
    gpointer *place;
  } symbols[] = { DBA_DUCKDB_FUNCTIONS (SYMBOL) };
  g_autofree char *path = find_library ();
  GModule *module = g_module_open (path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean is_whole = module != NULL;
  g_autofree char *message = NULL;

  for (gsize i = 0; is_whole && i < G_N_ELEMENTS (symbols); i++)
    is_whole = g_module_symbol (module, symbols[i].name, symbols[i].place);
  if (is_whole)
    return TRUE;

  message = g_strdup_printf (_ ("This needs DuckDB’s library, libduckdb 1.3 or later, which could "
                                "not be loaded: %s"),
                             g_module_error ());
  dba_driver_fail (error, DBA_ERROR_CONNECT, message, NULL, 0);
  dba_error_set_hint (error, _ ("Install libduckdb, as build-aux/install-duckdb does, or set "
                                "DBAGENT_DUCKDB_LIBRARY to the path of libduckdb.so."));
  return FALSE;
}

gboolean
dba_duckdb_load (GError **error)
{
  static GMutex lock;
  static gboolean is_loaded;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  is_loaded = is_loaded || load (error);
  return is_loaded;
}

DuckDatabase *
dba_duckdb_open (const char *path, gboolean read_only, GError **error)
{
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *name = g_build_filename ("duckdb", id, NULL);
  g_autofree char *spill = dba_files_build_cache_path (name);
  DuckDatabase *database = NULL;
  DuckConfig *config = NULL;
  char *message = NULL;

  if (!dba_duckdb_load (error))
    return NULL;

  /* DuckDB makes the folder when it needs it, and removes it. Without one, only spilling fails. */
  dba_files_make_parents (spill, NULL);
  dba_duckdb.create_config (&config);
  dba_duckdb.set_config (config, "access_mode", read_only ? "READ_ONLY" : "READ_WRITE");
  dba_duckdb.set_config (config, "temp_directory", spill);
  dba_duckdb.set_config (config, "autoinstall_known_extensions", "false");
  dba_duckdb.set_config (config, "autoload_known_extensions", "false");
  dba_duckdb.set_config (config, "allow_persistent_secrets", "false");
  if (dba_duckdb.open_ext (path, &database, config, &message) != 0)
    dba_duckdb_fail (error, message, NULL);

  dba_duckdb.free (message);
  dba_duckdb.destroy_config (&config);
  return database;
}

gboolean
dba_duckdb_run (DuckConnection *connection, GError **error, const char *format, ...)
{
  g_autofree char *sql = NULL;
  DuckResult result = { 0 };
  gboolean ran = FALSE;
  va_list arguments;

  va_start (arguments, format);
  sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  ran = dba_duckdb.query (connection, sql, &result) == 0
        || dba_duckdb_fail (error, dba_duckdb.result_error (&result), NULL);
  dba_duckdb.destroy_result (&result);
  return ran;
}

gboolean
dba_duckdb_lock (DuckConnection *connection, const char *allowed_path, GError **error)
{
  g_autoptr (GString) paths = g_string_new (NULL);

  if (allowed_path != NULL)
    dba_sql_append_text (paths, &dba_dialect_duckdb, allowed_path, -1);

  /* Moments are shown in UTC, so they are computed in it. A build without ICU knows no other. */
  dba_duckdb_run (connection, NULL, "SET GLOBAL TimeZone = 'UTC'");

  return (allowed_path == NULL
          || dba_duckdb_run (connection, error, "SET allowed_paths = [%s]", paths->str))
         && dba_duckdb_run (connection, error,
                            "SET enable_external_access = false; SET lock_configuration = true");
}
