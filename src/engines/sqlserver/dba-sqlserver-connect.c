/* The connection string for Microsoft's driver or for FreeTDS. */

#include "engines/sqlserver/dba-sqlserver.h"

#include "base/dba-error.h"
#include "engines/odbc/dba-odbc-keywords.h"

#include <glib/gi18n.h>

#define APPLICATION "APP=DB Agent;"

static const DbaOdbcHint hints[] = {
  { "102 156", N_ ("This is T-SQL: write SELECT TOP n for LIMIT, + or CONCAT() for ||, 1 and 0 for "
                   "TRUE and FALSE, and [brackets] round a name that is a keyword.") },
  { "195", N_ ("Use T-SQL’s own functions, such as GETDATE(), LEN(), CHARINDEX(), DATEADD(), "
               "DATEDIFF() and FORMAT().") },
  { "207", N_ ("Check the column’s name. Text takes single quotes, and an alias from the select "
               "list cannot stand in WHERE or GROUP BY.") },
  { "208", N_ ("Check the table’s name, and put its schema before it.") },
  { "164", N_ ("GROUP BY takes no position or alias: repeat the expression.") },
  { "1033", N_ ("A subquery or a CTE can have ORDER BY only together with TOP or OFFSET.") },
  { "241 245 8114", N_ ("TRY_CONVERT() gives NULL for a value that cannot be converted. Write a "
                        "date as '20250131'.") },
  { "4145", N_ ("A bit column is no condition: compare it with 1.") },
  { "8115",
    N_ ("CAST the values to BIGINT or DECIMAL before adding them up, or use COUNT_BIG().") },
  { "8120", N_ ("Add the column to GROUP BY, or put it inside an aggregate.") },
  { "8134", N_ ("Divide by NULLIF(divisor, 0).") },
  { "8155", N_ ("Give every column of a subquery or a CTE a name with AS.") },
  { "262 297 300", N_ ("An administrator can GRANT that: SHOWPLAN for plans, and VIEW SERVER STATE "
                       "for health checks.") },
  { "4060", N_ ("Check the database’s name, and that this login has a user in it.") },
  { 0 },
};

static const DbaOdbcTypes own_types[] = {
  { "money smallmoney", DBA_KIND_NUMBER },
  { "datetimeoffset smalldatetime", DBA_KIND_TIME },
  { "bit", DBA_KIND_BOOLEAN },
  { "geography geometry hierarchyid image rowversion", DBA_KIND_BINARY },
  { 0 },
};

/* The guard reads double quotes as a name's, so the server must too. Without the size, a long value
 * may be cut short and nothing said. */
static const DbaOdbcSource source = {
  .setup_sql = "SET QUOTED_IDENTIFIER ON; SET ANSI_NULLS ON; SET ANSI_WARNINGS ON; "
               "SET ARITHABORT ON; SET NOCOUNT OFF; SET TEXTSIZE 2147483647",
  .code_format = "%d",
  .login_codes = "18452 18456 18486 18487 18488",
  .lost_codes = "596 20004 20006 20017 20047",
  .hints = hints,
  .own_types = own_types,
  .is_wide = TRUE,
  .pads_floats = TRUE,
};

static gboolean
complete (DbaAddress *address, GError **error)
{
  char *backslash = address->host != NULL ? strchr (address->host, '\\') : NULL;
  const char *instance = NULL;

  if (backslash != NULL)
    {
      *backslash = '\0';
      dba_address_set_option (address, "instance", backslash + 1);
    }
  if (dba_word_is_any (address->host, ". (local)") || (address->host ?: "")[0] == '\0')
    dba_address_set_field (&address->host, "localhost");

  instance = dba_odbc_get_option (address, "instance");
  if (dba_address_is_socket (address))
    return dba_fail_usage (error, _ ("SQL Server is reached by its host, and not by a socket."));
  if (instance != NULL && strpbrk (instance, "\\,:;'&@{}= ") != NULL)
    return dba_fail_usage (error,
                           _ ("The name of an instance has only letters, digits, “_” and “$”."));
  if (instance != NULL && address->port == 0 && dba_address_get_option (address, "ssh") != NULL)
    return dba_fail_usage (error,
                           _ ("Through an SSH tunnel, give the port of a named instance: it cannot "
                              "be looked up."));

  return TRUE;
}

static gboolean
read_switch (const DbaAddress *address, const char *name, gboolean *value, GError **error)
{
  const char *text = dba_odbc_get_option (address, name);

  if (text == NULL)
    return TRUE;

  *value = dba_word_is_any (text, "true yes 1 on mandatory strict");
  if (*value || dba_word_is_any (text, "false no 0 off optional"))
    return TRUE;

  return dba_fail_usage (error, _ ("%s must be true or false."), name);
}

static DbaSqlserverTls
read_ssl_mode (const char *mode, gboolean has_authorities)
{
  if (dba_word_is_any (mode, "disable"))
    return DBA_SQLSERVER_PLAIN;
  if (dba_word_is_any (mode, "allow prefer"))
    return DBA_SQLSERVER_LOGIN_ONLY;
  if (dba_word_is_any (mode, "require") && !has_authorities)
    return DBA_SQLSERVER_ANY_CERTIFICATE;

  return dba_word_is_any (mode, "require verify-ca") ? DBA_SQLSERVER_ANY_NAME
                                                     : DBA_SQLSERVER_VERIFIED;
}

/* Where a URL asks both by sslmode and by Microsoft's words, the stricter holds. */
static gboolean
choose_tls (DbaSqlserverRoute *route, const DbaAddress *address, GError **error)
{
  const char *mode = dba_address_get_option (address, "sslmode");
  gboolean encrypts = mode == NULL;
  gboolean trusts = FALSE;

  if (!read_switch (address, "encrypt", &encrypts, error)
      || !read_switch (address, "trustServerCertificate", &trusts, error))
    return FALSE;

  route->authorities = dba_address_get_option (address, "sslrootcert");
  route->is_strict = dba_word_is_any (dba_odbc_get_option (address, "encrypt"), "strict");
  route->tls =
      mode != NULL ? read_ssl_mode (mode, route->authorities != NULL) : DBA_SQLSERVER_LOGIN_ONLY;
  if (encrypts)
    route->tls = MAX (route->tls, trusts && !route->is_strict ? DBA_SQLSERVER_ANY_CERTIFICATE
                                                              : DBA_SQLSERVER_VERIFIED);
  if (g_strcmp0 (route->authorities, "system") == 0)
    route->authorities = NULL;

  return TRUE;
}

/* Drivers hold the certificate against the name that they dial, so they must be given it. They say
 * nothing but hello to a host that turns out not to own it. */
static void
choose_host (DbaSqlserverRoute *route, const DbaTarget *target)
{
  const DbaAddress *address = target->address;
  gboolean is_direct = dba_address_get_option (address, "ssh") == NULL
                       && dba_address_get_option (address, "hostaddr") == NULL;

  route->name = address->host;
  route->host = route->tls == DBA_SQLSERVER_VERIFIED
                        && (is_direct || g_str_equal (address->host, "localhost"))
                    ? address->host
                    : target->ip;
  route->instance = dba_odbc_get_option (address, "instance");
  route->port = route->instance == NULL || address->port != 0 ? target->port : 0;
}

static gboolean
append_microsoft (GString *keywords, const DbaSqlserverRoute *route, GError **error)
{
  g_autofree char *server = route->port != 0
                                ? g_strdup_printf ("tcp:%s,%u", route->host, route->port)
                                : g_strdup_printf ("%s\\%s", route->host, route->instance);
  gboolean checks = route->tls >= DBA_SQLSERVER_ANY_NAME;

  if (checks && route->authorities != NULL)
    return dba_fail_usage (error,
                           _ ("Microsoft’s driver takes no file of authorities. Add the authority "
                              "to the system’s, or install FreeTDS (the package tdsodbc)."));

  /* Left to reconnect by itself, it would lose the session's state and say nothing. */
  g_string_append_printf (keywords, "Encrypt=%s;TrustServerCertificate=%s;ConnectRetryCount=0;",
                          route->is_strict                        ? "strict"
                          : route->tls > DBA_SQLSERVER_LOGIN_ONLY ? "yes"
                                                                  : "no",
                          checks ? "no" : "yes");
  return dba_odbc_append_keyword (keywords, DBA_BRACES_STANDARD, "Server", server, error);
}

static gboolean
append_freetds (GString *keywords, const DbaSqlserverRoute *route, GError **error)
{
  g_autofree char *name = dba_freetds_add_route (route, error);

  if (name != NULL)
    g_string_append_printf (keywords, "Servername=%s;ClientCharset=UTF-8;", name);

  return name != NULL;
}

static char *
spell_route (const DbaAddress *address, const DbaSqlserverRoute *route, GError **error)
{
  g_autofree char *microsoft = dba_odbc_find_driver (address, "msodbcsql");
  g_autofree char *freetds = dba_odbc_find_driver (address, "tdsodbc");
  gboolean is_microsoft = microsoft != NULL && (freetds == NULL || route->authorities == NULL);
  DbaBraces braces = is_microsoft ? DBA_BRACES_STANDARD : DBA_BRACES_UNDOUBLED;
  g_autoptr (GString) keywords = g_string_new (NULL);

  if (microsoft == NULL && freetds == NULL)
    {
      dba_odbc_fail_no_driver (address, error);
      dba_error_set_hint (error, _ ("Install FreeTDS (the package tdsodbc), or Microsoft’s ODBC "
                                    "Driver for SQL Server (msodbcsql18)."));
      return NULL;
    }

  g_string_printf (keywords, "Driver={%s};" APPLICATION, is_microsoft ? microsoft : freetds);
  if (address->user == NULL)
    g_string_append (keywords, "Trusted_Connection=yes;");
  if (!(is_microsoft ? append_microsoft : append_freetds) (keywords, route, error)
      || !dba_odbc_append_keyword (keywords, braces, "HostNameInCertificate",
                                   route->host != route->name ? route->name : NULL, error)
      || !dba_odbc_append_keyword (keywords, braces, "Database", address->database, error)
      || !dba_odbc_append_keyword (keywords, braces, "UID", address->user, error)
      || !dba_odbc_append_keyword (keywords, braces, "PWD", address->password, error))
    return NULL;

  return g_string_free (g_steal_pointer (&keywords), FALSE);
}

static char *
build_keywords (const DbaTarget *target, DbaSqlserverRoute *route, GError **error)
{
  if (!choose_tls (route, target->address, error))
    return NULL;

  choose_host (route, target);
  return spell_route (target->address, route, error);
}

char *
dba_sqlserver_build_keywords (const DbaTarget *target, GError **error)
{
  return build_keywords (target, &(DbaSqlserverRoute){ 0 }, error);
}

/* FreeTDS has one message, 20002, for whatever goes wrong between connecting and logging in. */
static void
explain_handshake (const DbaSqlserverRoute *route, GError **error)
{
  if (!g_error_matches (*error, DBA_ERROR, DBA_ERROR_CONNECT)
      || route->tls <= DBA_SQLSERVER_LOGIN_ONLY
      || (strstr ((*error)->message, "erver connection failed") == NULL
          && strstr ((*error)->message, "certificate") == NULL))
    return;

  if (route->tls == DBA_SQLSERVER_ANY_CERTIFICATE)
    dba_error_set_hint (error, _ ("The server may not offer TLS. encrypt=false does without."));
  else if (route->tls == DBA_SQLSERVER_VERIFIED && route->host != route->name)
    dba_error_set_hint (error, _ ("Through a tunnel, only FreeTDS 1.5 or Microsoft’s driver 18 can "
                                  "check the certificate’s name. sslmode=verify-ca checks only who "
                                  "issued it."));
  else
    dba_error_set_hint (error, _ ("The server’s certificate may not be trusted, or be for another "
                                  "name. Give its authority’s file as sslrootcert, or accept any "
                                  "certificate with trustServerCertificate=true."));
}

static gpointer
open_server (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  DbaSqlserverRoute route = { 0 };
  g_autofree char *keywords = build_keywords (target, &route, error);
  GError *cause = NULL;
  gpointer handle = NULL;

  if (keywords == NULL)
    return NULL;

  handle = dba_odbc_open (target, watch, &source, keywords, route.tls > DBA_SQLSERVER_LOGIN_ONLY,
                          &cause);
  explain_handshake (&route, &cause);
  if (cause != NULL)
    g_propagate_error (error, cause);

  return handle;
}

const DbaDriver dba_sqlserver_driver = {
  DBA_ODBC_DRIVER_FUNCTIONS,
  .complete = complete,
  .open = open_server,
  .complete_catalog = dba_odbc_correct_kinds,
};
