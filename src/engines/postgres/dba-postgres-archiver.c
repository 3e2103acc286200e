/* pg_dump is given the settings of a live connection, so it dials the same judged address or
 * tunnel, with the same demands on TLS. */

#include "db/dba-archiver.h"

#include "engines/postgres/dba-postgres.h"

#include <glib/gi18n.h>

/* libpq marks its secrets with a star. */
static char *
dup_settings (PGconn *conn)
{
  PQconninfoOption *options = PQconninfo (conn);
  GString *settings = g_string_new ("--dbname=");

  for (const PQconninfoOption *option = options; option->keyword != NULL; option++)
    {
      if (option->val == NULL || *option->val == '\0' || *option->dispchar == '*'
          || g_str_equal (option->keyword, "service"))
        continue;

      g_string_append_printf (settings, "%s='", option->keyword);
      for (const char *at = option->val; *at != '\0'; at++)
        g_string_append_printf (settings, "%s%c", strchr ("\\'", *at) != NULL ? "\\" : "", *at);
      g_string_append (settings, "' ");
    }

  PQconninfoFree (options);
  return g_string_free (settings, FALSE);
}

static gboolean
run (DbaBackup *backup, GError **error)
{
  DbaSession *session =
      dba_connection_begin (backup->connection, DBA_SESSION_READ, backup->cancellable, error);
  g_autofree char *settings = NULL;
  g_autofree char *password = NULL;

  if (session == NULL)
    return FALSE;

  settings = dup_settings (dba_session_get_native (session));
  password = g_strdup (PQpass (dba_session_get_native (session)));
  dba_session_unref (session);

  return dba_backup_run_program (backup,
                                 (const char *[]){ "pg_dump", "--no-password", settings, NULL },
                                 "PGPASSWORD", password, error);
}

const DbaArchiver dba_postgres_archiver = {
  .place = DBA_BACKUP_HERE,
  .extension = "sql",
  .advice = N_ ("Restore it into an empty database with “psql --file”."),
  .run = run,
};
