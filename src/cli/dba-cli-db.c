/* dbagent db: the saved connections. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "engines/dba-engines.h"

#include <glib/gi18n.h>

static void
save_password (DbaCli *self, const DbaProfile *profile, const char *password)
{
  g_autoptr (GError) error = NULL;

  if (profile->password_env != NULL)
    dba_terminal_say (_ ("The password in the URL was not saved; it will be read from %s."),
                      profile->password_env);
  else if (dba_profile_store_password (profile->name, password, self->cancellable, &error))
    dba_terminal_say (_ ("The password is in the keyring."));
  else
    dba_terminal_say (_ ("%s, so the password was not saved.\nTo take it from a variable, run this "
                         "again with --password-env VAR."),
                      error->message);
}

static void
tell_of_secrets (const DbaAddress *address)
{
  g_autoptr (GList) names = g_hash_table_get_keys (address->options);

  for (GList *name = names; name != NULL; name = name->next)
    if (dba_address_is_secret (address, name->data))
      dba_terminal_say (_ ("Warning: the option “%s” holds a secret, so it was not saved."),
                        (char *) name->data);
}

static gboolean
make_default_if_first (DbaCli *self, const char *name, GError **error)
{
  g_autoptr (GPtrArray) profiles = dba_core_list_profiles (self->core, error);
  g_autofree char *configured =
      dba_settings_dup_string (dba_core_get_settings (self->core), "database.url");

  if (profiles == NULL)
    return FALSE;
  if (profiles->len > 1 || configured != NULL)
    {
      dba_terminal_say (_ ("Saved “%s”."), name);
      return TRUE;
    }

  dba_terminal_say (_ ("Saved “%s”, as the default."), name);
  return dba_core_set_default_database (self->core, name, error);
}

/* Adding a connection again changes how it gets its password, and keeps the rest. */
static DbaProfile *
load_same (DbaCli *self, const char *name, const DbaAddress *address)
{
  g_autoptr (DbaProfile) saved = dba_core_load_profile (self->core, name, NULL);
  g_autofree char *url = dba_address_to_url (address);

  return saved != NULL && g_str_equal (saved->url, url) ? g_steal_pointer (&saved) : NULL;
}

static void
apply_options (DbaProfile *profile, DbaOptions *options, gboolean has_password)
{
  if (has_password || dba_options_has (options, "password-env"))
    {
      g_free (profile->password_env);
      profile->password_env = g_strdup (dba_options_get (options, "password-env"));
    }
  if (dba_options_has (options, "production"))
    {
      profile->production = TRUE;
      profile->color = profile->color ?: g_strdup ("red");
    }
}

gboolean
dba_cli_run_db_add (DbaCli *self, GError **error)
{
  const char *name = self->operands[0];
  g_autoptr (DbaAddress) address = dba_engines_parse_url (self->operands[1], error);
  g_autoptr (DbaProfile) profile = address != NULL ? load_same (self, name, address) : NULL;
  const char *old_name = profile != NULL ? name : NULL;

  if (address == NULL)
    return FALSE;

  profile = profile ?: dba_profile_new (name, self->operands[1]);
  apply_options (profile, self->options, address->password != NULL);
  if (!dba_core_save_profile (self->core, old_name, profile, error)
      || !make_default_if_first (self, name, error))
    return FALSE;

  if (address->password != NULL)
    save_password (self, profile, address->password);
  tell_of_secrets (address);
  if (address->engine->is_file && !g_file_test (address->database, G_FILE_TEST_EXISTS))
    dba_terminal_say (_ ("Warning: there is no file “%s” yet."), address->database);
  return TRUE;
}

gboolean
dba_cli_run_db_list (DbaCli *self, GError **error)
{
  g_autoptr (GPtrArray) profiles = dba_core_list_profiles (self->core, error);
  g_autoptr (DbaResult) list = dba_output_new_list ("name url default production password_env");
  g_autofree char *chosen = dba_core_load_default_database (self->core, NULL);

  if (profiles == NULL)
    return FALSE;

  for (guint i = 0; i < profiles->len; i++)
    {
      const DbaProfile *profile = profiles->pdata[i];

      dba_output_add_item (list, profile->name, profile->url,
                           dba_output_get_boolean (g_strcmp0 (profile->name, chosen) == 0),
                           dba_output_get_boolean (profile->production), profile->password_env);
    }

  if (profiles->len == 0)
    dba_terminal_note (_ ("No connection is saved yet. Add one with “dbagent db add NAME URL”."));
  return dba_output_print_list (list, self->options, error);
}

gboolean
dba_cli_run_db_use (DbaCli *self, GError **error)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  g_autofree char *origin = dba_settings_dup_origin (settings, "database.url");

  if (!dba_core_set_default_database (self->core, self->operands[0], error))
    return FALSE;

  dba_terminal_say (_ ("“%s” is now the default."), self->operands[0]);
  if (dba_settings_get_source (settings, "database.url") > DBA_SOURCE_USER_FILE)
    dba_terminal_say (_ ("Warning: %s overrides it here."), origin);
  return TRUE;
}

gboolean
dba_cli_run_db_remove (DbaCli *self, GError **error)
{
  if (!dba_core_remove_profile (self->core, self->operands[0], error))
    return FALSE;

  dba_terminal_say (_ ("Removed “%s”."), self->operands[0]);
  return TRUE;
}
