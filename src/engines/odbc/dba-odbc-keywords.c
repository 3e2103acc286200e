#include "engines/odbc/dba-odbc-keywords.h"

#include "base/dba-error.h"
#include "db/dba-engine.h"

#include <glib/gi18n.h>
#include <sql.h>
#include <sqlext.h>

/* Oracle's client takes its encoding from the environment alone, and without one turns what is not
 * ASCII into question marks. Adding a variable is safe only before there are threads. */
__attribute__ ((constructor)) static void
prepare_environment (void)
{
  g_setenv ("NLS_LANG", ".AL32UTF8", FALSE);

  /* So that dba-freetds.c need only replace a value. */
  g_setenv ("FREETDSCONF", "", FALSE);
}

static gboolean
needs_braces (DbaBraces braces, const char *value)
{
  if (*value == '\0')
    return FALSE;

  return *value == '{' || strchr (value, ';') != NULL
         || (braces == DBA_BRACES_NEEDED && strpbrk (value, "+%") != NULL)
         || (braces == DBA_BRACES_STANDARD && strpbrk (value, " {}[](),?*=!@") != NULL);
}

static const char *
find_obstacle (DbaBraces braces, const char *value)
{
  if (!g_utf8_validate (value, -1, NULL))
    return _ ("it is not valid UTF-8");
  if (!needs_braces (braces, value))
    return NULL;

  if (braces == DBA_BRACES_IGNORED)
    return _ ("it holds a “;” or begins with a “{”");
  if (braces == DBA_BRACES_UNDOUBLED && strchr (value, '}') != NULL)
    return _ ("it holds a “}”, and also holds a “;” or begins with a “{”");
  if (braces == DBA_BRACES_UNSURE && strchr (strchrnul (value, ';'), '=') != NULL)
    return _ ("it holds a “;” and then a “=”");

  return NULL;
}

gboolean
dba_odbc_append_keyword (GString *keywords, DbaBraces braces, const char *keyword,
                         const char *value, GError **error)
{
  const char *obstacle = value != NULL ? find_obstacle (braces, value) : NULL;
  g_autoptr (GString) doubled = g_string_new (value);

  if (obstacle != NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("This ODBC driver cannot be given the value of %s, because %s."), keyword,
                   obstacle);
      dba_error_set_hint (error, _ ("Change it on the server, or use another account."));
      return FALSE;
    }

  g_string_replace (doubled, "}", "}}", 0);
  if (value != NULL && needs_braces (braces, value))
    g_string_append_printf (keywords, "%s={%s};", keyword, doubled->str);
  else if (value != NULL)
    g_string_append_printf (keywords, "%s=%s;", keyword, value);

  return TRUE;
}

typedef SQLRETURN (*ListFunc) (SQLHENV, SQLUSMALLINT, SQLCHAR *, SQLSMALLINT, SQLSMALLINT *,
                               SQLCHAR *, SQLSMALLINT, SQLSMALLINT *);

/* A driver is described by its attributes, each ending in a NUL; a source by its driver. */
static GHashTable *
list (ListFunc func, const char *prefix)
{
  GHashTable *found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  SQLHENV environment = NULL;
  SQLSMALLINT length = 0;
  char name[1024] = "";
  char texts[8192] = "";

  SQLAllocHandle (SQL_HANDLE_ENV, NULL, &environment);
  SQLSetEnvAttr (environment, SQL_ATTR_ODBC_VERSION, GSIZE_TO_POINTER (SQL_OV_ODBC3), 0);
  for (SQLUSMALLINT which = SQL_FETCH_FIRST;
       SQL_SUCCEEDED (func (environment, which, (SQLCHAR *) name, sizeof name, &length,
                            (SQLCHAR *) texts, sizeof texts - 2, &length));
       which = SQL_FETCH_NEXT)
    {
      const char *text = texts;

      while (*text != '\0' && g_ascii_strncasecmp (text, prefix, strlen (prefix)) != 0)
        text += strlen (text) + 1;
      if (!g_hash_table_contains (found, name))
        g_hash_table_insert (found, g_strdup (name),
                             g_strdup (*text != '\0' ? text + strlen (prefix) : ""));
      memset (texts, 0, sizeof texts);
    }
  SQLFreeHandle (SQL_HANDLE_ENV, environment);

  return found;
}

/* Returns: (element-type utf8 utf8): each installed driver's name, and the file of its library. */
static GHashTable *
list_drivers (void)
{
  return list (SQLDrivers, "Driver=");
}

GHashTable *
dba_odbc_list_sources (void)
{
  g_autoptr (GHashTable) drivers = list_drivers ();
  GHashTable *sources = list (SQLDataSources, "");
  GHashTableIter iter;
  gpointer driver = NULL;

  g_hash_table_iter_init (&iter, sources);
  while (g_hash_table_iter_next (&iter, NULL, &driver))
    if (g_hash_table_contains (drivers, driver))
      g_hash_table_iter_replace (&iter, g_strdup (g_hash_table_lookup (drivers, driver)));

  return sources;
}

char *
dba_odbc_find_driver (const DbaAddress *address, const char *library)
{
  g_autoptr (GHashTable) drivers = list_drivers ();
  const char *wanted = dba_odbc_get_option (address, "driver");
  const char *best = NULL;
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer file = NULL;

  g_hash_table_iter_init (&iter, drivers);
  while (g_hash_table_iter_next (&iter, &name, &file))
    {
      /* SQLAlchemy's URLs have + for a space. */
      g_autofree char *spaced = g_strdelimit (g_strdup (wanted ?: name), "+", ' ');

      if (strstr (file, library) != NULL && g_ascii_strcasecmp (spaced, name) == 0
          && (best == NULL || strverscmp (name, best) > 0))
        best = name;
    }

  return g_strdup (best);
}

const char *
dba_odbc_get_option (const DbaAddress *address, const char *name)
{
  GHashTableIter iter;
  gpointer key = NULL;
  gpointer value = NULL;

  g_hash_table_iter_init (&iter, address->options);
  while (g_hash_table_iter_next (&iter, &key, &value))
    if (g_ascii_strcasecmp (key, name) == 0)
      return value;

  return NULL;
}

void
dba_odbc_fail_no_driver (const DbaAddress *address, GError **error)
{
  const char *wanted = dba_odbc_get_option (address, "driver");

  if (wanted != NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT,
                 _ ("No ODBC driver for %s is installed under the name “%s”."),
                 address->engine->title, wanted);
  else
    g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("No ODBC driver for %s is installed."),
                 address->engine->title);
}
