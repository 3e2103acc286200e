/* dbagent serve and dbagent mcp serve: the databases of --db, for other programs. */

#include "cli/dba-cli.h"

#include "base/dba-error.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "serve/dba-mcp-stdio.h"
#include "serve/dba-rest-server.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <gnutls/crypto.h>

#define DEFAULT_PORT "8765"

gboolean
dba_cli_run_mcp_serve (DbaCli *self, GError **error)
{
  g_autoptr (GInputStream) input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  gboolean private_hosts = dba_options_has (self->options, "allow-private-hosts");
  DbaMcpLender lender = { self->core, NULL, DBA_CALLER_NAMES };
  g_autoptr (GPtrArray) guards = NULL;

  if (dba_options_has (self->options, "allow-credentials"))
    lender.rights = private_hosts ? DBA_CALLER_PRIVATE_HOSTS : DBA_CALLER_PUBLIC_HOSTS;
  else if (private_hosts)
    return dba_fail_usage (error, _ ("--allow-private-hosts goes with --allow-credentials"));

  lender.guards = guards = dba_cli_open_databases (self, NULL, error);

  return guards != NULL
         && dba_mcp_serve (&lender, input, dba_output_get_stream (), self->cancellable, error);
}

static char *
make_token (void)
{
  guint8 bytes[32];

  if (gnutls_rnd (GNUTLS_RND_KEY, bytes, sizeof bytes) != 0)
    g_error ("The system gives no random numbers");

  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, bytes, sizeof bytes);
}

gboolean
dba_cli_run_serve (DbaCli *self, GError **error)
{
  g_autofree char *given =
      dba_settings_dup_variable (dba_core_get_settings (self->core), "DBAGENT_SERVE_TOKEN");
  g_autofree char *made = given == NULL ? make_token () : NULL;
  g_autoptr (GPtrArray) guards = NULL;
  g_autoptr (DbaRestServer) server = NULL;
  g_autofree char *url = NULL;
  guint64 port = 0;

  if (!g_ascii_string_to_unsigned (dba_options_get (self->options, "port") ?: DEFAULT_PORT, 10, 0,
                                   G_MAXUINT16, &port, NULL))
    return dba_fail_usage (error, _ ("--port must be a number from 0 to 65535"));

  if ((guards = dba_cli_open_databases (self, NULL, error)) == NULL
      || (server = dba_rest_server_new (self->core, guards, given ?: made, port, error)) == NULL)
    return FALSE;

  if (made != NULL)
    dba_terminal_say (_ ("Token: %s"), made);
  dba_terminal_say (_ ("Listening on %s"), url = dba_rest_server_dup_url (server));
  dba_rest_server_run (server, self->cancellable);
  return TRUE;
}
