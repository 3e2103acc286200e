/* From what a person calls a database to a guard on an open connection. */

#include "app/dba-core-private.h"

#include "app/dba-core-lessons.h"
#include "app/dba-core-reach.h"
#include "app/dba-core-search.h"
#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "engines/dba-engines.h"

#include <glib/gi18n.h>

#define DATABASE_ID "dba-database-id"

char *
dba_core_choose_database (DbaCore *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self);
  g_autoptr (GError) cause = NULL;
  char *database = NULL;

  /* "db use" beats the user's config.toml, and nothing else. */
  if (dba_settings_get_source (settings, "database.url") <= DBA_SOURCE_USER_FILE)
    database = dba_core_load_default_database (self, &cause);
  if (cause != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return NULL;
    }

  database = database ?: dba_settings_dup_string (settings, "database.url");
  if (database == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("No database was named"));
      dba_error_set_hint (error,
                          _ ("Give one with --db, or save one with “dbagent db add NAME URL”."));
    }

  return database;
}

static DbaConnection *
connect_to (const DbaAddress *address, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (address);

  return dba_connection_open (connection, cancellable, error) ? g_steal_pointer (&connection)
                                                              : NULL;
}

/* The server may need no password, or find it in ~/.pgpass, so lacking ours is not yet an error. */
static DbaConnection *
connect_saved (DbaCore *self, const DbaProfile *profile, DbaAddress *address,
               GCancellable *cancellable, GError **error)
{
  g_autofree char *id = g_strconcat ("database/", profile->name, NULL);
  const char *variable = profile->password_env;
  g_autoptr (GError) keyring_error = NULL;
  DbaConnection *connection = NULL;

  address->password = dba_secrets_recall (id);
  if (address->password == NULL && variable != NULL)
    address->password = dba_settings_dup_variable (dba_core_get_settings (self), variable);
  if (address->password == NULL && !address->engine->is_file)
    address->password = dba_secrets_lookup (id, cancellable, &keyring_error);

  connection = connect_to (address, cancellable, error);
  if (address->password != NULL || error == NULL
      || !g_error_matches (*error, DBA_ERROR, DBA_ERROR_AUTH))
    return connection;

  if (variable != NULL)
    dba_error_set_hint (error, _ ("Its password comes from the variable %s, which is not set."),
                        variable);
  else if (keyring_error != NULL)
    dba_error_set_hint (error, _ ("%s, so no saved password was sent."), keyring_error->message);

  return NULL;
}

/* The keyring is asked only once the server has turned out to want a password. */
static DbaConnection *
connect_unsaved (const char *url, DbaAddress *address, GCancellable *cancellable, GError **error)
{
  g_autofree char *id = g_strconcat ("database/", url, NULL);
  g_autoptr (GError) cause = NULL;
  DbaConnection *connection = NULL;

  address->password = address->password ?: dba_secrets_recall (id);
  connection = connect_to (address, cancellable, &cause);

  if (address->password == NULL && g_error_matches (cause, DBA_ERROR, DBA_ERROR_AUTH)
      && (address->password = dba_secrets_lookup (id, cancellable, NULL)) != NULL)
    return connect_to (address, cancellable, error);

  if (connection == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (address->password != NULL)
    dba_secrets_remember (id, address->password);

  return connection;
}

/* Leaves @profile NULL for a URL or a file. */
static DbaAddress *
resolve (DbaCore *self, const char *database, DbaProfile **profile, GError **error)
{
  g_autoptr (GError) cause = NULL;

  *profile = dba_core_find_profile (self, database, &cause);
  if (*profile != NULL)
    return dba_engines_parse_url ((*profile)->url, error);

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (strpbrk (database, "/.:") == NULL && !g_file_test (database, G_FILE_TEST_EXISTS))
    dba_core_refuse_profile (self, database, error);
  else
    return dba_engines_parse_url (database, error);

  return NULL;
}

DbaGuard *
dba_core_open_database (DbaCore *self, const char *database, GCancellable *cancellable,
                        GError **error)
{
  g_autofree char *chosen = g_strdup (database) ?: dba_core_choose_database (self, error);
  g_autofree char *audit_path = dba_core_dup_audit_path (self);
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (DbaProfile) profile = NULL;
  g_autoptr (DbaAddress) address = NULL;
  g_autoptr (DbaPolicy) policy = NULL;
  g_autofree char *name = NULL;
  g_autofree char *id = NULL;
  DbaGuard *guard = NULL;

  if (chosen == NULL || (address = resolve (self, chosen, &profile, error)) == NULL)
    return NULL;

  id = profile != NULL ? g_strdup (profile->name) : dba_address_to_url (address);
  name = profile != NULL ? g_strdup (profile->name) : dba_address_dup_title (address);
  if ((policy = dba_core_load_policy (self, id, error)) == NULL)
    return NULL;

  connection = profile != NULL ? connect_saved (self, profile, address, cancellable, error)
                               : connect_unsaved (id, address, cancellable, error);
  if (connection == NULL)
    return NULL;

  guard = dba_core_new_guard (self, name, connection, policy, audit_path);
  g_object_set_data_full (G_OBJECT (guard), DATABASE_ID, g_steal_pointer (&id), g_free);
  dba_core_attach_lessons (self, guard);
  dba_core_attach_search (self, guard);
  return guard;
}

gboolean
dba_core_add_to_databases (GPtrArray *guards, DbaGuard *guard, GError **error)
{
  if (dba_guards_find (guards, dba_guard_get_name (guard)) != NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("Two of the databases are called “%s”"),
                   dba_guard_get_name (guard));
      dba_error_set_hint (error, _ ("Give them different names with “dbagent db add”."));
      return FALSE;
    }

  g_ptr_array_add (guards, g_object_ref (guard));
  return TRUE;
}

const char *
dba_core_get_database_id (DbaGuard *guard)
{
  return g_object_get_data (G_OBJECT (guard), DATABASE_ID) ?: dba_guard_get_name (guard);
}
