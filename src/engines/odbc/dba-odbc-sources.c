/* Connecting to a named data source, and what is known of the common drivers. */

#include "engines/odbc/dba-odbc-sources.h"

#include "base/dba-error.h"
#include "db/dba-hosts.h"
#include "engines/odbc/dba-odbc-keywords.h"

#include <dlfcn.h>
#include <glib/gi18n.h>

/* Where complete() keeps the name, which is no host to look up. No URL can spell it. */
#define NAME_OPTION ""

typedef struct
{
  const char *libraries; /* parts of the names of its files */
  DbaBraces braces;
  DbaBraces password_braces;
  const char *keywords;        /* that hold unless the URL sets them */
  const char *reader_keywords; /* the same, for a reader */
  DbaOdbcSource source;
} KnownDriver;

static const DbaOdbcHint hints[] = {
  { "42S02 42P01", N_ ("Check the table’s name, and put its schema before it.") },
  { "42S22 42703", N_ ("Check the column’s name. One in mixed case may need double quotes.") },
  { "42000 42601 37000", N_ ("Write standard SQL, or the dialect of the product behind the data "
                             "source.") },
  { 0 },
};

static const KnownDriver known_drivers[] = {
  { "psqlodbc",
    DBA_BRACES_IGNORED,
    DBA_BRACES_NEEDED,
    "BoolsAsChar=0;LFConversion=0;ByteaAsLongVarBinary=1",
    /* Without a cursor it holds the whole result in memory. */
    "UseDeclareFetch=1;Fetch=2000",
    {
        .setup_sql = "SET standard_conforming_strings = on",
        .reader_sql = "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY",
        .begin_sql = "SET TRANSACTION READ ONLY",
        .session_sql = "SELECT pg_catalog.pg_backend_pid()",
        .stop_sql = "SELECT pg_catalog.pg_cancel_backend(%s)",
        .schema_sql = "SELECT pg_catalog.current_schema()",
        .view_sql = "SELECT pg_catalog.pg_get_viewdef(c.oid) FROM pg_catalog.pg_class c "
                    "JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
                    "WHERE n.nspname = ? AND c.relname = ?",
        .computed_sql = "SELECT ordinal_position, column_name, udt_name, "
                        "coalesce(generation_expression, '*') FROM information_schema.columns "
                        "WHERE table_schema = ? AND table_name = ? AND is_generated = 'ALWAYS'",
        .relatives_sql =
            "WITH RECURSIVE kin (id, is_below) AS ("
            "SELECT c.oid, side FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n "
            "ON n.oid = c.relnamespace, (VALUES (true), (false)) AS sides (side) "
            "WHERE n.nspname = ? AND c.relname = ? UNION "
            "SELECT CASE WHEN is_below THEN inhrelid ELSE inhparent END, is_below FROM kin "
            "JOIN pg_catalog.pg_inherits ON id = CASE WHEN is_below THEN inhparent ELSE inhrelid "
            "END) SELECT n.nspname, c.relname, is_below::int FROM kin "
            "JOIN pg_catalog.pg_class c ON c.oid = id AND NOT (is_below AND c.relispartition) "
            "JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace",
        .lost_codes = "57P01 57P02",
        .hints = hints,
        .needs_bare_end = TRUE,
    } },
  { "sqlite3odbc",
    DBA_BRACES_IGNORED,
    DBA_BRACES_IGNORED,
    "NoCreat=1;BigInt=1",
    "StepAPI=1",
    {
        .reader_sql = "PRAGMA query_only = ON",
        .schema_sql = "SELECT 'main'",
        .view_sql = "SELECT sql FROM sqlite_master WHERE ? = 'main' AND name = ? AND type = 'view'",
        .computed_sql = "SELECT cid + 1, name, type, '*' FROM (SELECT ? AS s, ? AS t), "
                        "pragma_table_xinfo(t, s) WHERE hidden IN (2, 3)",
        .lacks_decimals = TRUE,
        .cuts_names = TRUE,
        .loses_types = TRUE,
        .reads_outside = TRUE,
        .cancel_frees = TRUE,
    } },
  { "maodbc myodbc",
    DBA_BRACES_UNSURE,
    DBA_BRACES_UNSURE,
    "",
    "",
    {
        .setup_sql = "SET sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES,NO_BACKSLASH_ESCAPES')",
        .reader_sql = "SET SESSION TRANSACTION READ ONLY",
        .schema_sql = "SELECT DATABASE()",
        .computed_sql = "SELECT ordinal_position, column_name, data_type, '*' "
                        "FROM information_schema.columns WHERE table_schema = ? "
                        "AND table_name = ? AND generation_expression <> ''",
        .hints = hints,
    } },
  { "tdsodbc", DBA_BRACES_UNDOUBLED, DBA_BRACES_UNDOUBLED, "", "", { .hints = hints } },
  { "sqora", DBA_BRACES_IGNORED, DBA_BRACES_IGNORED, "", "", { .hints = hints } },
  { NULL, DBA_BRACES_UNSURE, DBA_BRACES_UNSURE, "", "", { .hints = hints } },
};

static const KnownDriver *
find_driver (const char *library)
{
  const KnownDriver *driver = known_drivers;

  for (; driver->libraries != NULL; driver++)
    {
      g_auto (GStrv) parts = g_strsplit (driver->libraries, " ", -1);

      for (char **part = parts; *part != NULL; part++)
        if (strstr (library, *part) != NULL)
          return driver;
    }

  return driver;
}

static gboolean
refuse (GError **error, const char *hint, const char *format, const char *name)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, format, name);
  dba_error_set_hint (error, "%s", hint);

  return FALSE;
}

/* An option is one of the driver's keywords. One that it would ignore must not seem to protect. */
static gboolean
check_option (const char *name, const char *value, GError **error)
{
  if (dba_word_is_any (name, "ssh ssh_key sslmode sslrootcert sslcert sslkey"))
    return refuse (error, _ ("Set the server and its TLS up in odbc.ini."),
                   _ ("An ODBC data source takes no “%s”."), name);
  if (name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] != '\0'
      || dba_word_is_any (name, "dsn driver filedsn savefile"))
    return refuse (error, _ ("Define another data source in odbc.ini."),
                   _ ("“%s” cannot be set in the URL of an ODBC data source."), name);

  return !dba_word_is_any (name, "server servername address host hostname")
         || dba_hosts_check_name (value, error);
}

static gboolean
complete (DbaAddress *address, GError **error)
{
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer value = NULL;

  if (address->host == NULL || address->port != 0)
    return refuse (error, _ ("Write odbc://NAME, with a name that odbc.ini defines."), "%s",
                   _ ("An ODBC data source has a name, and no host or port."));

  g_hash_table_iter_init (&iter, address->options);
  while (g_hash_table_iter_next (&iter, &name, &value))
    if (!check_option (name, value, error))
      return FALSE;

  dba_address_set_option (address, NAME_OPTION, address->host);
  dba_address_set_field (&address->host, NULL);
  return TRUE;
}

static void
fail_unknown (GHashTable *sources, const char *name, GError **error)
{
  g_autofree char **names = (char **) g_hash_table_get_keys_as_array (sources, NULL);
  g_autofree char *known = g_strjoinv (", ", names);

  g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("There is no ODBC data source “%s”."), name);
  dba_error_set_hint (error,
                      _ ("Install the database’s ODBC driver, such as the package odbc-postgresql, "
                         "and define the source in ~/.odbc.ini. Defined now: %s."),
                      *known != '\0' ? known : _ ("none"));
}

static gboolean
is_called_cb (gpointer name, gpointer library, gpointer wanted)
{
  return g_ascii_strcasecmp (name, wanted) == 0;
}

static void
append_defaults (GString *keywords, const DbaAddress *address, const char *defaults)
{
  g_auto (GStrv) pairs = g_strsplit (defaults, ";", -1);

  for (char **pair = pairs; *pair != NULL; pair++)
    {
      g_autofree char *name = g_strndup (*pair, strcspn (*pair, "="));

      if (dba_odbc_get_option (address, name) == NULL)
        g_string_append_printf (keywords, "%s;", *pair);
    }
}

/* The password comes last, so that a driver that misreads it loses nothing else. */
static char *
build_keywords (const DbaTarget *target, const KnownDriver *driver, GError **error)
{
  const DbaAddress *address = target->address;
  g_autoptr (GString) keywords = g_string_new (NULL);
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer value = NULL;

  if (!dba_odbc_append_keyword (keywords, DBA_BRACES_IGNORED, "DSN",
                                dba_address_get_option (address, NAME_OPTION), error))
    return NULL;

  append_defaults (keywords, address, driver->keywords);
  if (target->mode == DBA_SESSION_READ)
    append_defaults (keywords, address, driver->reader_keywords);

  g_hash_table_iter_init (&iter, address->options);
  while (g_hash_table_iter_next (&iter, &name, &value))
    if (!g_str_equal (name, NAME_OPTION) && !g_str_equal (name, "connect_timeout")
        && !dba_odbc_append_keyword (keywords, driver->braces, name, value, error))
      return NULL;

  if (!dba_odbc_append_keyword (keywords, driver->braces, "Database", address->database, error)
      || !dba_odbc_append_keyword (keywords, driver->braces, "UID", address->user, error)
      || !dba_odbc_append_keyword (keywords, driver->password_braces, "PWD", address->password,
                                   error))
    return NULL;

  return g_string_free (g_steal_pointer (&keywords), FALSE);
}

static gpointer
open_source (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  const char *name = dba_address_get_option (target->address, NAME_OPTION);
  g_autoptr (GHashTable) sources = dba_odbc_list_sources ();
  const char *library = g_hash_table_find (sources, is_called_cb, (gpointer) name);
  const KnownDriver *driver = find_driver (library ?: "");
  g_autoptr (DbaAddress) named = dba_address_copy (target->address);
  g_autofree char *keywords = NULL;
  DbaTarget shown = *target;

  if (library == NULL)
    fail_unknown (sources, name, error);
  else
    keywords = build_keywords (target, driver, error);
  if (keywords == NULL)
    return NULL;

  /* Some drivers load this for each connection, and it loses its cache whenever it is unloaded. */
  dlopen ("libodbcinst.so.2", RTLD_LAZY | RTLD_NODELETE);

  named->host = g_strdup (name);
  shown.address = named;
  return dba_odbc_open (&shown, watch, &driver->source, keywords, FALSE, error);
}

const DbaDriver dba_odbc_driver = {
  DBA_ODBC_DRIVER_FUNCTIONS,
  .complete = complete,
  .open = open_source,
  .describe_server = dba_odbc_describe_server,
  .complete_catalog = dba_odbc_complete_catalog,
};
