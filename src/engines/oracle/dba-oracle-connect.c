/* The connection string for Oracle's own ODBC driver, with a descriptor in place of a TNS name. */

#include "engines/oracle/dba-oracle.h"

#include "base/dba-error.h"
#include "engines/odbc/dba-odbc-keywords.h"

#include <glib/gi18n.h>

#define TCPS_PORT 2484

static const DbaOdbcHint hints[] = {
  { "ORA-00904", N_ ("Check the column’s name. A bare name is read in upper case, text takes "
                     "single quotes, and an alias cannot stand in WHERE or GROUP BY.") },
  { "ORA-00942", N_ ("Check the table’s name, put its schema before it, and check that the account "
                     "may read it.") },
  { "ORA-00933 ORA-00907 ORA-03047 ORA-03048 ORA-03049",
    N_ ("This is Oracle: write FETCH FIRST n ROWS ONLY for LIMIT, and no AS before a table’s "
        "alias.") },
  { "ORA-00923", N_ ("Before release 23, a SELECT without a table needs FROM dual.") },
  { "ORA-00937 ORA-00979", N_ ("Repeat the expression in GROUP BY, or put it inside an "
                               "aggregate.") },
  { "ORA-01476", N_ ("Divide by NULLIF(divisor, 0).") },
  { "ORA-01722", N_ ("TO_NUMBER(value DEFAULT NULL ON CONVERSION ERROR) gives NULL for text that "
                     "is no number.") },
  { "ORA-01830 ORA-01843 ORA-01858 ORA-01861", N_ ("Write a date as DATE '2025-01-31'.") },
  { "ORA-01466", N_ ("The table was changed a moment ago. Run the statement again.") },
  { "ORA-12505", N_ ("Check the SID. A pluggable database is reached by its service name.") },
  { "ORA-12514", N_ ("Check the service name: “lsnrctl status” on the server lists them.") },
  { "ORA-28759 ORA-29002 ORA-29003 ORA-29024",
    N_ ("Give the folder of a wallet that holds the server’s authority as wallet=, and name the "
        "host as its certificate does.") },
  { 0 },
};

static const DbaOdbcTypes own_types[] = {
  { "binary_double binary_float", DBA_KIND_NUMBER },
  { "bfile raw", DBA_KIND_BINARY },
  { 0 },
};

static const DbaOdbcSource source = {
  .setup_sql = "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN' "
               "NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS' "
               "NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SSXFF' "
               "NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SSXFFTZH:TZM'",
  .begin_sql = DBA_ORACLE_READ_ONLY,
  .code_format = "ORA-%05d",
  .login_codes = "ORA-01005 ORA-01017 ORA-01045 ORA-28000 ORA-28001",
  .lost_codes = "ORA-00028 ORA-01012 ORA-01089 ORA-02396 ORA-03113 ORA-03114 ORA-03135",
  .hints = hints,
  .own_types = own_types,
  .is_wide = TRUE,
  .lacks_bigint = TRUE,
  .binds_varchar = TRUE,
  .needs_bare_end = TRUE,
};

/* A listener has a port for each protocol, so there is nothing to try first. */
static gboolean
uses_tls (const DbaAddress *address)
{
  return dba_word_is_any (dba_address_get_option (address, "sslmode"),
                          "require verify-ca verify-full");
}

static gboolean
complete (DbaAddress *address, GError **error)
{
  const char *sid = dba_odbc_get_option (address, "sid");

  if (address->host == NULL)
    address->host = g_strdup ("localhost");
  if (address->port == 0 && uses_tls (address))
    address->port = TCPS_PORT;
  if (address->database == NULL)
    address->database = g_strdup (dba_odbc_get_option (address, "service_name"));

  if (dba_address_is_socket (address))
    return dba_fail_usage (error, _ ("Oracle is reached by its host, and not by a socket."));
  if (address->database == NULL && sid == NULL)
    return dba_fail_usage (error,
                           _ ("Give the database’s service name, as in oracle://host/FREEPDB1, or "
                              "its SID, as in oracle://host?sid=ORCL."));
  if (dba_address_get_option (address, "sslrootcert") != NULL
      || dba_address_get_option (address, "sslcert") != NULL)
    return dba_fail_usage (error,
                           _ ("Oracle’s driver takes certificates only from a wallet. Give its "
                              "folder as wallet=."));

  return TRUE;
}

/* A descriptor has no escapes. */
static gboolean
append_part (GString *descriptor, const char *name, const char *value, GError **error)
{
  if (strpbrk (value, "()=\\\"',;{} \t\r\n") != NULL)
    return dba_fail_usage (
        error,
        _ ("Oracle’s driver cannot be given “%s”, which holds a space, a quote or one "
           "of ( ) { } = \\ , ;"),
        value);

  g_string_append_printf (descriptor, "(%s=%s)", name, value);
  return TRUE;
}

static gboolean
append_security (GString *descriptor, const DbaAddress *address, gboolean checks_name,
                 GError **error)
{
  const char *wallet = dba_odbc_get_option (address, "wallet");

  g_string_append_printf (descriptor, "(SECURITY=(SSL_SERVER_DN_MATCH=%s)",
                          checks_name ? "TRUE" : "FALSE");
  if (wallet != NULL && !append_part (descriptor, "MY_WALLET_DIRECTORY", wallet, error))
    return FALSE;

  g_string_append_c (descriptor, ')');
  return TRUE;
}

/* The client holds the certificate against the name that it dials, so it must be given it. */
static gboolean
append_descriptor (GString *out, const DbaTarget *target, GError **error)
{
  const DbaAddress *address = target->address;
  const char *sid = dba_odbc_get_option (address, "sid");
  gboolean checks_name =
      dba_word_is_any (dba_address_get_option (address, "sslmode"), "verify-full");
  gboolean is_direct = dba_address_get_option (address, "ssh") == NULL
                       && dba_address_get_option (address, "hostaddr") == NULL;

  g_string_append_printf (out, "(DESCRIPTION=(ADDRESS=(PROTOCOL=%s)",
                          uses_tls (address) ? "TCPS" : "TCP");
  if (!append_part (out, "HOST", checks_name && is_direct ? address->host : target->ip, error))
    return FALSE;

  g_string_append_printf (out, "(PORT=%u))(CONNECT_DATA=", target->port);
  if (!append_part (out, sid != NULL ? "SID" : "SERVICE_NAME", sid ?: address->database, error))
    return FALSE;

  g_string_append_c (out, ')');
  if (uses_tls (address) && !append_security (out, address, checks_name, error))
    return FALSE;

  g_string_append_c (out, ')');
  return TRUE;
}

/* NUM=US has a NUMBER fetched as text keep its decimal point in any language. */
char *
dba_oracle_build_keywords (const DbaTarget *target, const char *driver, GError **error)
{
  const DbaAddress *address = target->address;
  g_autoptr (GString) keywords = g_string_new (NULL);

  g_string_printf (keywords, "Driver={%s};NUM=US;DBQ=", driver);
  if (!append_descriptor (keywords, target, error))
    return NULL;

  g_string_append_c (keywords, ';');
  if (!dba_odbc_append_keyword (keywords, DBA_BRACES_IGNORED, "UID", address->user, error)
      || !dba_odbc_append_keyword (keywords, DBA_BRACES_IGNORED, "PWD", address->password ?: "",
                                   error))
    return NULL;

  return g_string_free (g_steal_pointer (&keywords), FALSE);
}

static gpointer
open_server (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autofree char *driver = dba_odbc_find_driver (target->address, "sqora");
  g_autofree char *keywords = NULL;

  if (driver == NULL)
    {
      dba_odbc_fail_no_driver (target->address, error);
      dba_error_set_hint (error, _ ("Install the Basic and ODBC packages of Oracle Instant Client, "
                                    "and register the driver with its odbc_update_ini.sh."));
      return NULL;
    }

  keywords = dba_oracle_build_keywords (target, driver, error);
  return keywords != NULL
             ? dba_odbc_open (target, watch, &source, keywords, uses_tls (target->address), error)
             : NULL;
}

const DbaDriver dba_oracle_driver = {
  DBA_ODBC_DRIVER_FUNCTIONS,
  .complete = complete,
  .open = open_server,
  .catalog_by_schema = TRUE,
  .complete_catalog = dba_odbc_correct_kinds,
};
