#include "ui/connect/dba-connect-job.h"

#include "base/dba-error.h"
#include "base/dba-secrets.h"
#include "db/dba-engine.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

void
dba_connect_job_free (DbaConnectJob *self)
{
  g_object_unref (self->core);
  dba_address_free (self->address);
  dba_profile_free (self->profile);
  g_clear_error (&self->keyring_error);
  g_free (self->source);
  g_free (self->version);
  g_free (self);
}

gboolean
dba_connect_store_password (const char *database, const char *password, GError **error)
{

  return dba_profile_store_password (database, password, NULL, error);
}

void
dba_connect_report_keyring (GtkWidget *widget, const GError *error)
{
  dba_ui_toast (widget, _ ("%s, so the password is kept only until you quit"), error->message);
}

static gboolean
test (DbaConnectJob *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaAddress) address = dba_address_copy (self->address);
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (DbaSession) session = NULL;

  if (address->password == NULL && self->profile->password_env != NULL)
    address->password =
        dba_settings_dup_variable (dba_core_get_settings (self->core), self->profile->password_env);

  connection = dba_connection_new (address);
  session = dba_connection_begin (connection, DBA_SESSION_READ, cancellable, error);
  if (session != NULL)
    {
      self->is_encrypted = dba_session_is_encrypted (session);
      self->version = dba_session_load_version (session, cancellable, error);
    }

  self->failed_to_connect = self->version == NULL;
  return self->version != NULL;
}

/* Once the profile is saved its password must follow, so none of this can be cancelled. */
static gboolean
save (DbaConnectJob *self, GError **error)
{
  g_autofree char *id = g_strconcat ("database/", self->profile->name, NULL);
  const char *password = self->address->password;

  if (!dba_core_save_profile (self->core, self->replaces_source ? self->source : NULL,
                              self->profile, error))
    return FALSE;
  if (self->address->engine->is_file)
    return TRUE;

  if (!self->uses_keyring)
    dba_secrets_clear (id, NULL);
  dba_secrets_remember (id, password);
  if (self->uses_keyring && password != NULL)
    dba_connect_store_password (self->profile->name, password, &self->keyring_error);

  return TRUE;
}

/* An SSH host that asks for a password has been reached. Opening the database then asks the person.
 */
static gboolean
pass_test (DbaConnectJob *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (test (self, cancellable, &cause) || (self->saves && dba_error_get_secret_id (cause) != NULL))
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
dba_connect_job_run (DbaConnectJob *self, GCancellable *cancellable, GError **error)
{
  if (self->source != NULL && self->address->password == NULL && self->profile->password_env == NULL
      && !self->address->engine->is_file)
    {
      g_autofree char *id = g_strconcat ("database/", self->source, NULL);

      self->address->password = dba_secrets_lookup (id, cancellable, NULL);
    }

  return (!self->tests || pass_test (self, cancellable, error))
         && !g_cancellable_set_error_if_cancelled (cancellable, error)
         && (!self->saves || save (self, error));
}
