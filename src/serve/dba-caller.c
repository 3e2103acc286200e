/* A caller that is not the owner must not reach, with credentials of its own, what only this
 * machine can: its files and sockets, its network, or the passwords and keys that are kept on it.
 */

#include "serve/dba-caller.h"

#include "base/dba-error.h"
#include "base/dba-json-span.h"
#include "db/dba-form-fields.h"
#include "engines/dba-engines.h"

static const char *const private_ranges[] = {
  "0.0.0.0/8",     "10.0.0.0/8",   "100.64.0.0/10",  "127.0.0.0/8",   "169.254.0.0/16",
  "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3",
  "2001::/32",     "2002::/16", /* these two wrap an IPv4 address */
};

/* The others name files, programs or further hosts. */
static const char *const harmless_options[] = {
  "authSource", "encrypt", "org", "ssl", "sslmode", "tls", "trustServerCertificate", NULL,
};

static gboolean
is_in_range (GInetAddress *address, const char *range)
{
  g_autoptr (GInetAddressMask) mask = g_inet_address_mask_new_from_string (range, NULL);

  return g_inet_address_mask_matches (mask, address);
}

gboolean
dba_caller_is_public_address (GInetAddress *address)
{
  for (gsize i = 0; i < G_N_ELEMENTS (private_ranges); i++)
    if (is_in_range (address, private_ranges[i]))
      return FALSE;

  return g_inet_address_get_family (address) == G_SOCKET_FAMILY_IPV4
         || is_in_range (address, "2000::/3");
}

static gboolean
refuse (GError **error, const char *message, const char *hint)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, message);
  dba_error_set_hint (error, "%s", hint);
  return FALSE;
}

static gboolean
check_host (const char *host, GCancellable *cancellable, GError **error)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) addresses =
      g_resolver_lookup_by_name (resolver, host, cancellable, error);

  for (GList *l = addresses; l != NULL; l = l->next)
    if (!dba_caller_is_public_address (l->data))
      return refuse (error, "That host is on this machine or on a private network.",
                     "The server's owner can allow it with --allow-private-hosts.");

  return addresses != NULL;
}

static gboolean
check_options (const DbaAddress *address, GError **error)
{
  GHashTableIter options;
  gpointer name = NULL;

  for (g_hash_table_iter_init (&options, address->options);
       g_hash_table_iter_next (&options, &name, NULL);)
    if (!g_strv_contains (harmless_options, name))
      {
        g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED,
                     "A caller's credentials may not have the option \"%s\".", (char *) name);
        return FALSE;
      }

  return TRUE;
}

static gboolean
check_address (const DbaAddress *address, DbaCallerRights rights, GCancellable *cancellable,
               GError **error)
{
  if (address->engine->default_port == 0 || !dba_engine_shows_field (address->engine, "password")
      || address->host == NULL || dba_address_is_socket (address))
    return refuse (error, "A caller's credentials must name a server that takes a password.",
                   "The server's owner can serve any other database with --db.");

  /* Without one, the keyring and the drivers would offer the owner's. */
  if (address->password == NULL || *address->password == '\0'
      || (address->user == NULL && dba_engine_shows_field (address->engine, "user")))
    return refuse (error, "A caller's credentials must have a user and a password.",
                   "The server's owner can serve a database that has none with --db.");

  return check_options (address, error)
         && (rights == DBA_CALLER_PRIVATE_HOSTS || check_host (address->host, cancellable, error));
}

static const DbaEngine *
find_engine (const char *driver, GError **error)
{
  g_autofree char *name = g_ascii_strdown (driver, -1);

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (g_str_equal ((*engine)->id, name) || g_strv_contains ((*engine)->schemes, name))
      return *engine;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "There is no driver named \"%s\".", driver);
  return NULL;
}

static char *
dup_field (DbaJsonSpan credentials, const char *name, const char *alias)
{
  return dba_json_span_dup_text (dba_json_span_get (credentials, name))
             ?: dba_json_span_dup_text (dba_json_span_get (credentials, alias));
}

/* The driver says what listens at an http:// address, and which of its relatives an engine is. */
static char *
dup_with_scheme (const char *dsn, const DbaEngine *engine)
{
  g_autoptr (DbaAddress) address = dba_engines_parse_url (dsn, NULL);

  if (engine != NULL && (g_str_has_prefix (dsn, "http://") || g_str_has_prefix (dsn, "https://")))
    return g_strconcat (engine->schemes[0], "+", dsn, NULL);
  if (engine != NULL && address != NULL && address->engine->choose != NULL
      && address->engine->dialect == engine->dialect && strstr (dsn, "://") != NULL)
    return g_strconcat (engine->schemes[0], strstr (dsn, "://"), NULL);

  return g_strdup (dsn);
}

static char *
complete_dsn (const char *dsn, const DbaEngine *engine, const char *database)
{
  g_autofree char *written = dup_with_scheme (dsn, engine);
  g_autoptr (DbaAddress) address = dba_engines_parse_url (written, NULL);
  GString *url = g_string_new (written);

  if (address != NULL && address->database == NULL && database != NULL)
    {
      g_string_append_c (url, g_regex_match_simple ("\\?[\\w.-]+=", written, 0, 0) ? '&' : '?');
      g_string_append_uri_escaped (g_string_append (url, "database="), database, NULL, FALSE);
    }

  return g_string_free (url, FALSE);
}

static char *
build_url (DbaJsonSpan credentials, const DbaEngine *engine, GError **error)
{
  g_autofree char *dsn = dup_field (credentials, "dsn", "url");
  g_autofree char *host = dup_field (credentials, "host", "hostname");
  g_autofree char *user = dup_field (credentials, "user", "username");
  g_autofree char *password = dup_field (credentials, "password", "passwd");
  g_autofree char *database = dup_field (credentials, "database", "dbname");
  g_autofree char *path = g_strconcat ("/", database, NULL);
  gint64 port = dba_json_span_get_int (dba_json_span_get (credentials, "port"), -1);

  if (dsn != NULL)
    return complete_dsn (dsn, engine, database);
  if (engine != NULL && engine->is_file && database != NULL)
    return g_strconcat (engine->schemes[0], "://", database, NULL);
  if (engine != NULL && host != NULL && port >= -1 && port <= G_MAXUINT16)
    return g_uri_join_with_user (G_URI_FLAGS_HAS_PASSWORD, engine->schemes[0],
                                 user
                                     ?: password != NULL ? ""
                                                         : NULL,
                                 password, NULL, host, port, path, NULL, NULL);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               "\"credentials\" must have a \"dsn\", or else a \"host\" and any port up to 65535 "
               "and go with a \"driver\".");
  return NULL;
}

static DbaGuard *
open_own (DbaCore *core, DbaJsonSpan credentials, const DbaEngine *engine, DbaCallerRights rights,
          GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaAddress) address = NULL;
  g_autofree char *url = NULL;

  if (rights == DBA_CALLER_NAMES)
    {
      refuse (error, "This server takes no credentials from its callers.",
              "Leave them out to use one of its databases. Its owner can allow them with "
              "--allow-credentials.");
      return NULL;
    }

  if ((url = build_url (credentials, engine, error)) == NULL
      || (address = dba_engines_parse_url (url, error)) == NULL
      || (rights != DBA_CALLER_OWNER && !check_address (address, rights, cancellable, error)))
    return NULL;

  return dba_core_open_database (core, url, cancellable, error);
}

static DbaJsonSpan
parse (const char *arguments)
{
  DbaJsonSpan span;

  /* The tool says what is wrong with them. */
  return dba_json_span_parse (&span, arguments, -1, NULL) ? span : (DbaJsonSpan){ 0 };
}

gboolean
dba_caller_has_credentials (const char *arguments)
{
  return dba_json_span_count (dba_json_span_get (parse (arguments), "credentials")) > 0;
}

GPtrArray *
dba_caller_choose_databases (DbaCore *core, GPtrArray *served, DbaCallerRights rights,
                             const char *arguments, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_object_unref);
  DbaJsonSpan given = parse (arguments);
  g_autofree char *driver = dba_json_span_dup_text (dba_json_span_get (given, "driver"));
  const DbaEngine *engine = NULL;

  if (driver != NULL && *driver != '\0' && (engine = find_engine (driver, error)) == NULL)
    return NULL;

  if (dba_caller_has_credentials (arguments))
    {
      DbaGuard *own = open_own (core, dba_json_span_get (given, "credentials"), engine, rights,
                                cancellable, error);

      if (own == NULL)
        return NULL;
      g_ptr_array_add (chosen, own);
      return g_steal_pointer (&chosen);
    }

  for (guint i = 0; i < served->len; i++)
    if (engine == NULL || engine == dba_guard_get_engine (served->pdata[i]))
      g_ptr_array_add (chosen, g_object_ref (served->pdata[i]));

  if (chosen->len > 0 || engine == NULL)
    return g_steal_pointer (&chosen);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "No %s database is open.", engine->title);
  return NULL;
}
