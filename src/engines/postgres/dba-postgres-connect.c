#include "engines/postgres/dba-postgres.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

#define CANCEL_WAIT_US (4 * G_TIME_SPAN_SECOND)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PQconninfoOption, PQconninfoFree)

/* For a keyword that comes twice, libpq takes the later value. */
typedef struct
{
  GPtrArray *keywords;
  GPtrArray *values;
} Settings;

static void
add (Settings *settings, const char *keyword, const char *value)
{
  g_ptr_array_add (settings->keywords, g_strdup (keyword));
  g_ptr_array_add (settings->values, g_strdup (value));
}

static void
add_port (Settings *settings, guint port)
{
  g_autofree char *text = port != 0 ? g_strdup_printf ("%u", port) : NULL;

  add (settings, "port", text);
}

static Settings
create_settings (const DbaAddress *address)
{
  g_autoptr (PQconninfoOption) known = PQconninfoParse ("", NULL);
  Settings settings = { g_ptr_array_new_with_free_func (g_free),
                        g_ptr_array_new_with_free_func (g_free) };

  add (&settings, "fallback_application_name", "DB Agent");
  add (&settings, "keepalives_idle", "60");

  /* URLs carry other clients' options too, which libpq would refuse. */
  for (PQconninfoOption *option = known; option->keyword != NULL; option++)
    add (&settings, option->keyword, dba_address_get_option (address, option->keyword));

  add (&settings, "host", address->host);
  add (&settings, "dbname", address->database);
  add (&settings, "user", address->user);
  add (&settings, "password", address->password);
  add (&settings, "client_encoding", "UTF8");
  add_port (&settings, address->port);

  return settings;
}

/* Takes the settings. */
static PGconn *
start (Settings *settings)
{
  g_autoptr (GPtrArray) keywords = settings->keywords;
  g_autoptr (GPtrArray) values = settings->values;

  add (settings, NULL, NULL);

  return PQconnectStartParams ((const char *const *) keywords->pdata,
                               (const char *const *) values->pdata, FALSE);
}

static const char *
get_setting (const PQconninfoOption *options, const char *keyword)
{
  for (; options->keyword != NULL; options++)
    if (g_str_equal (options->keyword, keyword))
      return options->val;

  return NULL;
}

/* libpq has no call that only works out its settings. It does so, .pgpass included, before it
 * checks gssencmode, so a wrong value there stops it just short of the network. */
gboolean
dba_postgres_complete (DbaAddress *address, GError **error)
{
  Settings settings = create_settings (address);
  g_autoptr (PQconninfoOption) options = NULL;
  g_autoptr (PGconn) conn = NULL;
  const char *host = NULL;
  const char *port = NULL;

  add (&settings, "gssencmode", "(no connection)");
  conn = start (&settings);
  if (strstr (PQerrorMessage (conn), "(no connection)") == NULL)
    return dba_driver_fail (error, DBA_ERROR_USAGE, PQerrorMessage (conn), NULL, 0);

  options = PQconninfo (conn);
  host = get_setting (options, "host");
  port = get_setting (options, "port");
  if (host != NULL && (strchr (host, ',') != NULL))
    return dba_driver_fail (error, DBA_ERROR_USAGE,
                            _ ("A list of hosts is not supported. Name one of them."), NULL, 0);

  dba_address_set_field (&address->host, host);
  dba_address_set_field (&address->password, PQpass (conn));
  dba_address_set_option (address, "hostaddr", get_setting (options, "hostaddr"));
  dba_address_set_option (address, "sslmode", get_setting (options, "sslmode"));
  dba_address_set_option (address, "sslrootcert", get_setting (options, "sslrootcert"));
  dba_address_set_option (address, "connect_timeout", get_setting (options, "connect_timeout"));
  address->port = g_ascii_strtoull (port ?: "", NULL, 10);

  return TRUE;
}

/* Unlike a browser, libpq before 16 trusts only the authorities that it is given. */
static const char *
get_system_authorities (const DbaAddress *address)
{
  const char *const bundles[] = { "/etc/ssl/certs/ca-certificates.crt",
                                  "/etc/pki/tls/certs/ca-bundle.crt" };
  const char *named = dba_address_get_option (address, "sslrootcert");
  g_autofree char *own = g_build_filename (g_get_home_dir (), ".postgresql", "root.crt", NULL);

  if (g_strcmp0 (dba_address_get_option (address, "sslmode"), "verify-full") != 0
      || (named != NULL ? !g_str_equal (named, "system") : g_file_test (own, G_FILE_TEST_EXISTS)))
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (bundles); i++)
    if (g_file_test (bundles[i], G_FILE_TEST_EXISTS))
      return bundles[i];

  return NULL;
}

/* A failed connection has no result to read the SQLSTATE from, but a verbose message holds it. The
 * last one counts: with sslmode=prefer libpq tries twice. */
static void
fail_to_connect (PGconn *conn, const DbaTarget *target, GError **error)
{
  g_autoptr (GRegex) answer =
      g_regex_new ("(?s:.*):  ([0-9A-Z]{5}): ([^\n]*)", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  const char *said = PQerrorMessage (conn);
  gboolean answered = g_regex_match (answer, said, 0, &match);
  g_autofree char *code = answered ? g_match_info_fetch (match, 1) : NULL;
  g_autofree char *cause = NULL;

  if (answered)
    cause = g_match_info_fetch (match, 2);
  else
    {
      const char *after_place = strstr (said, " failed: ");

      said = after_place != NULL ? after_place + strlen (" failed: ") : said;
      cause = g_strndup (said, strcspn (said, "\n"));
    }

  if (PQconnectionNeedsPassword (conn))
    dba_target_fail (target, DBA_ERROR_AUTH, _ ("The server asks for a password."), NULL, error);
  else if (g_strcmp0 (code, "28P01") == 0 || strcasestr (cause, "SASL authentication failed"))
    dba_target_fail (target, DBA_ERROR_AUTH, cause, code, error);
  else
    dba_target_fail (target, DBA_ERROR_CONNECT, cause, code, error);
}

static void
ignore_notice_cb (void *unused, const char *message)
{
}

PGconn *
dba_postgres_connect (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  Settings settings = create_settings (target->address);
  PostgresPollingStatusType status = PGRES_POLLING_WRITING;
  g_autoptr (PGconn) conn = NULL;

  add (&settings, "hostaddr", target->ip);
  add (&settings, "sslrootcert", get_system_authorities (target->address));
  add_port (&settings, target->port);
  conn = start (&settings);
  PQsetNoticeProcessor (conn, ignore_notice_cb, NULL);
  PQsetErrorVerbosity (conn, PQERRORS_VERBOSE);

  while (status != PGRES_POLLING_OK && PQstatus (conn) != CONNECTION_BAD
         && dba_watch_wait (watch, PQsocket (conn),
                            status == PGRES_POLLING_READING ? G_IO_IN : G_IO_OUT))
    status = PQconnectPoll (conn);

  if (status != PGRES_POLLING_OK)
    {
      fail_to_connect (conn, target, error);
      return NULL;
    }

  PQsetErrorVerbosity (conn, PQERRORS_TERSE);
  PQsetnonblocking (conn, TRUE);

  return g_steal_pointer (&conn);
}

typedef struct
{
  PGcancel *cancel;
  GAsyncQueue *outcome;
} Request;

static gpointer
cancel_thread (gpointer data)
{
  g_autofree Request *request = data;
  char message[256];

  /* A queue holds no NULL. */
  g_async_queue_push (
      request->outcome,
      GINT_TO_POINTER (PQcancel (request->cancel, message, sizeof message) ? 1 : -1));
  g_async_queue_unref (request->outcome);
  PQfreeCancel (request->cancel);

  return NULL;
}

/* PQcancel() has no time limit, and a server that hangs is when people press Stop. */
gboolean
dba_postgres_cancel (gpointer conn)
{
  g_autoptr (GAsyncQueue) outcome = g_async_queue_new ();
  Request *request = g_new (Request, 1);

  *request = (Request){ PQgetCancel (conn), g_async_queue_ref (outcome) };
  g_thread_unref (g_thread_new ("cancel", cancel_thread, request));

  return GPOINTER_TO_INT (g_async_queue_timeout_pop (outcome, CANCEL_WAIT_US)) > 0;
}
