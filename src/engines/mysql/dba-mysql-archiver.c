/* mysqldump is sent to where a live connection went: the same socket, judged address or tunnel.
 * MariaDB's and Oracle's spell TLS differently, and each passes over a --loose option that it does
 * not know. */

#include "db/dba-archiver.h"

#include "base/dba-error.h"
#include "engines/mysql/dba-mysql.h"

#include <glib/gi18n.h>
#include <netdb.h>
#include <sys/socket.h>

static void
add (GStrvBuilder *argv, const char *option, const char *value)
{
  g_autofree char *argument = g_strconcat (option, "=", value, NULL);

  if (value != NULL)
    g_strv_builder_add (argv, argument);
}

/* The program checks a certificate against the host that it dials. At the end of a tunnel that is
 * not the server's name, so there the person's own authority must do. */
static gboolean
add_tls (GStrvBuilder *argv, const DbaAddress *address, const char **host, GError **error)
{
  const char *mode = dba_address_get_option (address, "sslmode") ?: "prefer";
  const char *named = dba_address_get_option (address, "sslrootcert");
  const char *authority = g_strcmp0 (named, "system") != 0 ? named : NULL;
  gboolean wants_name = g_str_equal (mode, "verify-full") || (*mode == 'v' && authority == NULL);
  gboolean is_detour = dba_address_get_option (address, "hostaddr") != NULL
                       || (dba_address_get_option (address, "ssh") != NULL
                           && g_strcmp0 (address->host ?: "localhost", "localhost") != 0);

  if (wants_name && is_detour && authority == NULL)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("mysqldump cannot check the server’s name through a tunnel."));
      dba_error_set_hint (error, _ ("Give the connection its own authority’s certificate."));
      return FALSE;
    }

  if (wants_name && !is_detour)
    *host = address->host ?: "localhost";
  add (argv, "--ssl-ca", authority);
  add (argv, "--ssl-cert", dba_address_get_option (address, "sslcert"));
  add (argv, "--ssl-key", dba_address_get_option (address, "sslkey"));
  add (argv, "--loose-ssl", "1");
  add (argv, "--loose-ssl-verify-server-cert", wants_name && !is_detour ? "1" : "0");
  add (argv, "--loose-ssl-mode",
       wants_name && !is_detour ? "VERIFY_IDENTITY"
       : authority != NULL      ? "VERIFY_CA"
                                : "REQUIRED");
  return TRUE;
}

static gboolean
add_way (GStrvBuilder *argv, DbaBackup *backup, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (backup->connection, DBA_SESSION_READ, backup->cancellable, error);
  MYSQL *mysql = session != NULL ? dba_session_get_native (session) : NULL;
  struct sockaddr_storage peer = { 0 };
  socklen_t size = sizeof peer;
  char ip[NI_MAXHOST] = "";
  char port[NI_MAXSERV] = "";
  const char *host = ip;

  if (mysql == NULL)
    return FALSE;

  if (!dba_session_is_encrypted (session))
    g_strv_builder_add_many (argv, "--loose-ssl=0", "--loose-ssl-mode=DISABLED", NULL);
  else if (!add_tls (argv, dba_connection_get_address (backup->connection), &host, error))
    return FALSE;

  add (argv, "--user", mysql->user);
  getpeername (mysql_get_socket (mysql), (struct sockaddr *) &peer, &size);
  if (peer.ss_family == AF_UNIX)
    {
      add (argv, "--socket", mysql->unix_socket);
      return TRUE;
    }

  getnameinfo ((struct sockaddr *) &peer, size, ip, sizeof ip, port, sizeof port,
               NI_NUMERICHOST | NI_NUMERICSERV);
  add (argv, "--protocol", "tcp");
  add (argv, "--host", host);
  add (argv, "--port", port);
  return TRUE;
}

static gboolean
run (DbaBackup *backup, GError **error)
{
  const DbaAddress *address = dba_connection_get_address (backup->connection);
  g_autofree char *mariadb = g_find_program_in_path ("mariadb-dump");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;

  if (address->database == NULL)
    return dba_fail_usage (error, _ ("The connection names no database to back up."));

  g_strv_builder_add_many (builder, mariadb != NULL ? "mariadb-dump" : "mysqldump", "--no-defaults",
                           "--single-transaction", "--routines", "--events", "--hex-blob",
                           "--no-tablespaces", "--default-character-set=utf8mb4", NULL);
  if (!add_way (builder, backup, error))
    return FALSE;

  g_strv_builder_add_many (builder, "--", address->database, NULL);
  argv = g_strv_builder_end (builder);
  return dba_backup_run_program (backup, (const char *const *) argv, "MYSQL_PWD", address->password,
                                 error);
}

const DbaArchiver dba_mysql_archiver = {
  .place = DBA_BACKUP_HERE,
  .extension = "sql",
  .advice = N_ ("Restore it into an empty database with “mysql DATABASE < FILE”."),
  .run = run,
};
