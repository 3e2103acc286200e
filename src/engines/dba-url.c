/* Database URLs as people paste them. GUri is too strict for these: they come with raw punctuation
 * in the password, a driver's name in the scheme, and each client's own spelling of the options. */

#include "engines/dba-engines.h"

#include "base/dba-error.h"
#include "db/dba-form-fields.h"
#include "db/dba-sheet.h"
#include "engines/dba-url-forms.h"

#include <glib/gi18n.h>

#define MAX_URL_BYTES 8192

/* Patterns go byte by byte, where \s and $ would take the last byte of à or Å for white space. */
#define BLANK "[ \\t\\r\\n]"

/* What is copied along with a URL from a .env file, a shell or a hosting service's page. */
#define LEAD_PATTERN "^" BLANK "*(?:(?:export +)?\\w+ *= *|psql +)?[\"']?"

/* Group 1 is the scheme, with any +driver after it but without the jdbc: before it. */
#define SCHEME_PATTERN                                                                             \
  LEAD_PATTERN "(?:jdbc:)?([a-z][a-z0-9]*(?:\\+[a-z0-9_]+)?):(//|(?<=oracle:)(?=thin:|oci:))?"

/* What follows the login: host, port, database and options. */
#define PLACE_PATTERN                                                                              \
  "^(\\[[^]@]*\\]|[^]\\[@/?#:]*)(?::([0-9]*))?(?:/([^?@]*?)/?)?(?:\\?([\\w.%~-]+=.*)?)?\\z"

typedef struct
{
  const char *spelling; /* in lower case, without - and _ */
  const char *name;
} Spelling;

static const Spelling option_names[] = {
  { "sslmode", "sslmode" },   { "ssl", "sslmode" },        { "tls", "sslmode" },
  { "usessl", "sslmode" },    { "requiressl", "sslmode" }, { "sslrootcert", "sslrootcert" },
  { "sslca", "sslrootcert" }, { "sslcert", "sslcert" },    { "sslkey", "sslkey" },
  { "ssh", "ssh" },           { "sshkey", "ssh_key" },     { "host", "host" },
  { "socket", "host" },       { "unixsocket", "host" },    { "port", "port" },
  { "user", "user" },         { "username", "user" },      { "password", "password" },
  { "dbname", "database" },   { "database", "database" },
};

/* These come first, except on the engines where ssl only encrypts. */
static const Spelling other_option_names[] = {
  { "ssl", "ssl" },
  { "tls", "ssl" },
  { "secure", "ssl" },
  { "tlscafile", "sslrootcert" },
  { "sslcacerts", "sslrootcert" },
  { "tlscertificatekeyfile", "sslcert" },
  { "uid", "user" },
  { "pwd", "password" },
  { "u", "user" },
  { "p", "password" },
  { "token", "token" },
  { "apikey", "token" },
  { "databasename", "database" },
  { "servername", "host" },
  { "portnumber", "port" },
  { "instancename", "instance" },
};

static const char *const file_options[] = { "sslrootcert", "sslcert", "sslkey", "ssh_key", NULL };

/* From the weakest to the strictest; each row begins with our own spelling. */
static const char *const ssl_modes[][7] = {
  { "disable", "disabled", "false", "0", "no", "off" },
  { "allow" },
  { "prefer", "preferred" },
  { "require", "required", "true", "1", "yes", "skip-verify" },
  { "verify-ca", "verify_ca" },
  { "verify-full", "verify_full", "verify-identity", "verify_identity" },
};

/* Text with a % that escapes nothing was not escaped at all. */
static char *
unescape (const char *text)
{
  return g_uri_unescape_string (text, NULL) ?: g_strdup (text);
}

static void
set_unescaped (char **field, const char *text)
{
  g_autofree char *value = unescape (text);

  dba_address_set_field (field, value);
}

static gboolean
set_port (DbaAddress *address, const char *text, GError **error)
{
  guint64 port = 0;

  if (*text != '\0' && !g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT16, &port, NULL))
    return dba_fail_usage (error, _ ("The port must be a number from 1 to 65535."));

  address->port = port;
  return TRUE;
}

static int
rank_ssl_mode (const char *value)
{
  g_autofree char *lower = g_ascii_strdown (value ?: "", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (ssl_modes); i++)
    if (g_strv_contains (ssl_modes[i], lower))
      return i;

  return -1;
}

/* Where a URL asks twice, as in ssl=true&sslmode=verify-full, the stricter holds. */
static gboolean
set_ssl_mode (DbaAddress *address, const char *value, GError **error)
{
  int rank = rank_ssl_mode (value);

  if (rank < 0)
    return dba_fail_usage (
        error, _ ("sslmode must be disable, prefer, require, verify-ca or verify-full."));

  if (rank > rank_ssl_mode (dba_address_get_option (address, "sslmode")))
    dba_address_set_option (address, "sslmode", ssl_modes[rank][0]);

  return TRUE;
}

static const char *
get_option_name (const DbaEngine *engine, const char *written)
{
  g_autoptr (GString) spelling = g_string_ascii_down (g_string_new (written));
  const DbaFormField *field = dba_engine_get_field (engine, written);

  g_string_replace (spelling, "-", "", 0);
  g_string_replace (spelling, "_", "", 0);
  for (gsize i = 0; i < G_N_ELEMENTS (other_option_names); i++)
    if (g_str_equal (other_option_names[i].spelling, spelling->str) && !engine->ssl_only_encrypts)
      return other_option_names[i].name;
  for (gsize i = 0; i < G_N_ELEMENTS (option_names); i++)
    if (g_str_equal (option_names[i].spelling, spelling->str))
      return option_names[i].name;

  return field != NULL ? field->name : written;
}

/* Absolute, so that a saved URL holds in any folder. */
static char *
expand_path (const char *path)
{
  if (g_str_has_prefix (path, "~/"))
    return g_canonicalize_filename (path + 1 + strspn (path + 1, "/"), g_get_home_dir ());

  /* GLib would keep two leading slashes. */
  while (g_str_has_prefix (path, "//"))
    path++;

  return g_canonicalize_filename (path, NULL);
}

static gboolean
is_file_option (const DbaEngine *engine, const char *name)
{
  const DbaFormField *field = dba_engine_get_field (engine, name);

  return g_strv_contains (file_options, name) || (field != NULL && field->kind == DBA_FIELD_FILE);
}

static gboolean
read_option (DbaAddress *address, const char *pair, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (pair, "=", 2);
  g_autofree char *written = unescape (parts[0] ?: "");
  g_autofree char *value = unescape (parts[0] != NULL && parts[1] != NULL ? parts[1] : "");
  const char *name = get_option_name (address->engine, written);

  if (*name == '\0' || *value == '\0')
    return TRUE;
  if (g_str_equal (name, "sslmode"))
    return set_ssl_mode (address, value, error);
  if (g_str_equal (name, "port"))
    return set_port (address, value, error);

  if (g_str_equal (name, "host"))
    dba_address_set_field (&address->host, value);
  else if (g_str_equal (name, "user"))
    dba_address_set_field (&address->user, value);
  else if (g_str_equal (name, "password"))
    dba_address_set_field (&address->password, value);
  else if (g_str_equal (name, "token") && !address->engine->ssl_only_encrypts)
    {
      /* As a password with no user, it is kept in the keyring. */
      dba_address_set_field (&address->password, value);
      dba_address_set_field (&address->user, NULL);
    }
  else if (g_str_equal (name, "database"))
    dba_address_set_field (&address->database, value);
  else if (is_file_option (address->engine, name) && !g_str_equal (value, "system"))
    g_hash_table_insert (address->options, g_strdup (name), expand_path (value));
  else
    dba_address_set_option (address, name, value);

  return TRUE;
}

/* ssl=true, or a scheme that ends in https, checks the server unless an sslmode says otherwise. */
static gboolean
settle_ssl (DbaAddress *address, const char *scheme, GError **error)
{
  g_autofree char *asked = g_strdup (dba_address_get_option (address, "ssl"));
  g_autoptr (GMatchInfo) secure = dba_url_match ("(^|\\+)(https|tcps)\\z", scheme);

  dba_address_set_option (address, "ssl", NULL);
  if (address->engine->ssl_only_encrypts || dba_address_get_option (address, "sslmode") != NULL)
    return TRUE;
  if (secure != NULL || (rank_ssl_mode (asked) == rank_ssl_mode ("true")))
    return set_ssl_mode (address, "verify-full", error);

  return asked == NULL || set_ssl_mode (address, asked, error);
}

static gboolean
read_place (DbaAddress *address, GMatchInfo *place, GError **error)
{
  g_autofree char *host = dba_url_dup_group (place, 1);
  g_autofree char *port = dba_url_dup_group (place, 2);
  g_autofree char *database = dba_url_dup_group (place, 3);
  g_autofree char *query = dba_url_dup_group (place, 4);
  g_auto (GStrv) options = g_strsplit (query, "&", -1);
  /* An engine with no port takes a data source's name in place of a host. */
  const char *barred = address->engine->default_port != 0 ? " \t\r\n,;/[]" : "\t\r\n,;/[]";

  host[strcspn (host, "]")] = '\0';
  set_unescaped (&address->host, host + (host[0] == '['));
  set_unescaped (&address->database, database);
  if (!set_port (address, port, error))
    return FALSE;

  for (gsize i = 0; options[i] != NULL; i++)
    if (!read_option (address, options[i], error))
      return FALSE;

  if (address->host != NULL && !dba_address_is_socket (address)
      && (!g_utf8_validate (address->host, -1, NULL) || strpbrk (address->host, barred)))
    return dba_fail_usage (error,
                           _ ("The host must be one name or address, or the path of a socket."));

  return TRUE;
}

/* The login ends at the first @ that leaves a well-formed place after it, so that a password may
 * hold a raw @, / or ?, and so may an option such as ssh=me@gateway. */
static gboolean
read_server (DbaAddress *address, const char *text, GError **error)
{
  g_autoptr (GMatchInfo) place = dba_url_match (PLACE_PATTERN, text);
  g_autofree char *login = NULL;
  char *password = NULL;
  const char *at = NULL;

  for (const char *p = text; place == NULL && (at = strchr (p, '@')) != NULL; p = at + 1)
    place = dba_url_match (PLACE_PATTERN, at + 1);
  if (place == NULL)
    return dba_fail_usage (error, _ ("The URL’s host, port or options cannot be read."));

  login = g_strndup (text, at != NULL ? at - text : 0);
  password = strchr (login, ':');
  if (password != NULL)
    {
      *password = '\0';
      set_unescaped (&address->password, password + 1);
    }
  set_unescaped (&address->user, login);

  return read_place (address, place, error);
}

static gboolean
set_path (DbaAddress *address, const char *path, GError **error)
{
  if (*path == '\0')
    return dba_fail_usage (error, _ ("No database file is named."));

  address->database = expand_path (path);
  if (g_str_equal (path, ":memory:") || g_str_equal (address->database, "/:memory:"))
    dba_address_set_field (&address->database, ":memory:");

  return TRUE;
}

/* Options such as mode=rwc are dropped: the session decides how a file is opened. Those of a CSV
 * file say how to read it. */
static gboolean
read_file (DbaAddress *address, const char *text, GError **error)
{
  g_autoptr (GMatchInfo) options = dba_url_match ("^(.*?)\\?([\\w-]+=.*)", text);
  g_autofree char *escaped = options != NULL ? dba_url_dup_group (options, 1) : g_strdup (text);
  g_autofree char *path = unescape (escaped);
  g_autofree char *query =
      options != NULL && dba_sheet_is_path (path) ? dba_url_dup_group (options, 2) : NULL;
  g_auto (GStrv) pairs = g_strsplit (query ?: "", "&", -1);

  for (gsize i = 0; pairs[i] != NULL; i++)
    {
      g_autofree char *name = g_strndup (pairs[i], strcspn (pairs[i], "="));

      if (g_strv_contains (dba_csv_option_names, name) && !read_option (address, pairs[i], error))
        return FALSE;
    }

  return set_path (address, path, error);
}

static const DbaEngine *
find_by_scheme (const char *lower)
{
  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (g_strv_contains ((*engine)->schemes, lower))
      return *engine;

  return NULL;
}

/* A whole scheme, such as mongodb+srv, comes before its stem. */
static const DbaEngine *
find_engine (const char *scheme)
{
  g_autofree char *whole = g_ascii_strdown (scheme, -1);
  g_autofree char *stem = g_strndup (whole, strcspn (whole, "+"));

  return find_by_scheme (whole) ?: find_by_scheme (stem);
}

static const DbaEngine *
find_by_extension (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    for (const char *const *known = (*engine)->extensions; known != NULL && *known != NULL; known++)
      {
        g_autofree char *ending = g_strconcat (".", *known, NULL);

        if (g_str_has_suffix (lower, ending))
          return *engine;
      }

  return find_by_scheme ("file");
}

/* Returns what follows the scheme, or NULL for a path, which may hold a colon too. */
static char *
split_scheme (const char *text, char **scheme)
{
  g_autoptr (GMatchInfo) info = dba_url_match (SCHEME_PATTERN "(.*?)[\"']?" BLANK "*\\z", text);
  const DbaEngine *engine = NULL;
  int slashes = -1;

  if (info == NULL)
    return NULL;

  *scheme = dba_url_dup_group (info, 1);
  engine = find_engine (*scheme);
  g_match_info_fetch_pos (info, 2, &slashes, NULL);

  return slashes >= 0 || (engine != NULL && engine->is_file) ? dba_url_dup_group (info, 3) : NULL;
}

gboolean
dba_engines_is_url (const char *text)
{
  g_autofree char *scheme = NULL;
  g_autofree char *rest = split_scheme (text, &scheme);

  return rest != NULL;
}

static DbaAddress *
parse_path (const char *path, GError **error)
{
  g_autoptr (DbaAddress) address = dba_address_new (find_by_extension (path));
  g_autoptr (GMatchInfo) login = dba_url_match ("^[^/]*:.*@|\\b(password|pwd)\\s*=", path);

  /* Taken for a path, a mistyped URL would come back in a message with its password. */
  if (login != NULL)
    {
      dba_fail_usage (error,
                      _ ("That looks like a server’s address, but does not begin like a URL."));
      return NULL;
    }

  return set_path (address, path, error) ? g_steal_pointer (&address) : NULL;
}

DbaAddress *
dba_engines_parse_url (const char *url, GError **error)
{
  g_autoptr (DbaAddress) address = NULL;
  g_autofree char *scheme = NULL;
  g_autofree char *rest = NULL;
  g_autofree char *usual = NULL;
  const DbaEngine *engine = NULL;

  if (strlen (url) > MAX_URL_BYTES)
    {
      dba_fail_usage (error, _ ("The URL is longer than %d bytes."), MAX_URL_BYTES);
      return NULL;
    }

  rest = split_scheme (url, &scheme);
  if (rest == NULL)
    return parse_path (url, error);

  engine = find_engine (scheme);
  if (engine == NULL)
    {
      scheme[strcspn (scheme, "+")] = '\0';
      dba_fail_usage (error, _ ("“%s” databases are not supported."), scheme);
      return NULL;
    }

  address = dba_address_new (engine);
  usual = (engine->rewrite_url != NULL ? engine->rewrite_url (rest) : NULL) ?: g_strdup (rest);
  if (engine->is_file
          ? !read_file (address, usual, error)
          : !read_server (address, usual, error) || !settle_ssl (address, scheme, error))
    return NULL;

  if (engine->choose != NULL)
    address->engine = engine->choose (address) ?: engine;

  return g_steal_pointer (&address);
}
