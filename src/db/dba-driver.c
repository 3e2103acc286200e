#include "db/dba-driver.h"

#include "base/dba-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

void
dba_run_set_n_columns (DbaRun *self, guint n_columns)
{
  self->n_columns = n_columns;
  self->columns = g_new0 (DbaColumn, n_columns);
  self->row = g_new0 (DbaCell, n_columns + 1); /* PostgreSQL has rows of no columns */
}

const char *
dba_run_keep (DbaRun *self, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  return valid != NULL ? g_string_chunk_insert (self->strings, valid) : NULL;
}

gboolean
dba_driver_fail (GError **error, int code, const char *message, const char *engine_code,
                 int position)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (message, -1));

  g_set_error_literal (error, DBA_ERROR, code, valid);
  dba_error_set_details (error, engine_code, position);

  return FALSE;
}

gboolean
dba_driver_fail_disconnected (GError **error, const char *cause)
{
  g_autofree char *line = g_strndup (cause, strcspn (cause, "\n"));
  g_autofree char *message = *line != '\0'
                                 ? g_strdup_printf (_ ("The connection was lost: %s"), line)
                                 : g_strdup (_ ("The connection was lost."));

  dba_driver_fail (error, DBA_ERROR_DISCONNECTED, message, NULL, 0);
  dba_error_set_hint (error,
                      _ ("The next statement connects again. If this one changed data, check "
                         "whether it took effect before repeating it."));

  return FALSE;
}

gboolean
dba_driver_fail_parameters (GError **error, guint n_wanted, guint n_given)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_QUERY,
               ngettext ("The statement has %u parameter, but was given %u.",
                         "The statement has %u parameters, but was given %u.", n_wanted),
               n_wanted, n_given);

  return FALSE;
}

void
dba_driver_add_hint (GError **error, const DbaHint *hints)
{
  if (error == NULL || *error == NULL)
    return;

  while (hints->symptom != NULL && strstr ((*error)->message, hints->symptom) == NULL)
    hints++;
  if (hints->symptom != NULL)
    dba_error_set_hint (error, "%s", _ (hints->hint));
}

gboolean
dba_driver_check_file (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  GStatBuf status;
  int cause = g_stat (path, &status) == 0 && g_access (path, R_OK) == 0 ? 0 : errno;

  if (cause == ENOENT)
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("The file “%s” does not exist."), shown);
  else if (cause != 0)
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("Cannot open “%s”: %s"), shown,
                 g_strerror (cause));
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT,
                 _ ("“%s” is a folder or a device, not a file."), shown);
  else
    return TRUE;

  dba_error_set_hint (error, _ ("Check the path, or choose another file."));
  return FALSE;
}

static char *
describe_place (const DbaAddress *address)
{
  const char *host = address->host ?: dba_address_get_option (address, "hostaddr");

  if (host == NULL)
    return g_strdup (_ ("the local socket"));
  if (dba_address_is_socket (address) || (address->port ?: address->engine->default_port) == 0)
    return g_strdup (host);

  return g_strdup_printf (strchr (host, ':') != NULL ? "[%s]:%u" : "%s:%u", host,
                          address->port ?: address->engine->default_port);
}

void
dba_target_fail (const DbaTarget *self, int code, const char *cause, const char *engine_code,
                 GError **error)
{
  g_autofree char *place = describe_place (self->address);
  g_autofree char *message =
      g_strdup_printf (code == DBA_ERROR_AUTH ? _ ("Cannot log in to %s at %s: %s")
                                              : _ ("Cannot connect to %s at %s: %s"),
                       self->address->engine->title, place, cause);

  dba_driver_fail (error, code, message, engine_code, 0);
  if (code == DBA_ERROR_AUTH)
    dba_error_set_hint (error, _ ("Check the user name and password."));
  else if (engine_code != NULL)
    dba_error_set_hint (error,
                        _ ("Check the database and user names, and that the server lets this "
                           "user in from here."));
  else if (strstr (cause, "SSL") || strstr (cause, "TLS") || strstr (cause, "certificate"))
    dba_error_set_hint (error, _ ("Check the TLS mode and certificates, and that the host is named "
                                  "as in the server’s certificate."));
  else
    dba_error_set_hint (error, _ ("Check that the server is running, and the host and port."));
}
