#include "engines/sqlserver/dba-sqlserver.h"

#include "base/dba-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* FreeTDS cuts a line at 255 bytes, and reads the rest as another. */
#define MAX_VALUE_BYTES 230

static gboolean
append_setting (GString *section, const char *name, const char *value, GError **error)
{
  if (strlen (value) > MAX_VALUE_BYTES || strpbrk (value, ";#\r\n\t") != NULL
      || strstr (value, "  ") != NULL)
    return dba_fail_usage (
        error,
        _ ("FreeTDS cannot be given “%s”: it takes at most %d bytes, without “;”, “#” "
           "or two spaces in a row."),
        value, MAX_VALUE_BYTES);

  g_string_append_printf (section, "%s = %s\n", name, value);
  return TRUE;
}

static const char *
get_encryption (const DbaSqlserverRoute *route)
{
  if (route->is_strict)
    return "strict";

  return route->tls == DBA_SQLSERVER_PLAIN        ? "off"
         : route->tls == DBA_SQLSERVER_LOGIN_ONLY ? "request"
                                                  : "require";
}

static gboolean
append_route (GString *section, const DbaSqlserverRoute *route, GError **error)
{
  g_string_append_printf (section,
                          "tds version = %s\nencryption = %s\ncheck certificate hostname = %s\n",
                          route->is_strict ? "8.0" : "7.4", get_encryption (route),
                          route->tls == DBA_SQLSERVER_VERIFIED ? "yes" : "no");
  if (route->port != 0)
    g_string_append_printf (section, "port = %u\n", route->port);

  return append_setting (section, "host", route->host, error)
         && append_setting (section, "instance", route->port == 0 ? route->instance : "", error)
         && append_setting (
             section, "ca file",
             route->tls >= DBA_SQLSERVER_ANY_NAME ? route->authorities ?: "system" : "", error);
}

/* It lives in memory, and begins with the person's own file, which data sources may rely on. Where
 * FreeTDS does not find a name in it, it goes on to its usual files. */
static FILE *
create_file (void)
{
  int fd = memfd_create ("freetds.conf", MFD_CLOEXEC);
  FILE *file = fd >= 0 ? fdopen (fd, "w") : NULL;
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd/%d", getpid (), fd);
  g_autofree char *own = NULL;

  if (file == NULL)
    return NULL;

  if (g_file_get_contents (g_getenv ("FREETDSCONF") ?: "", &own, NULL, NULL))
    fprintf (file, "%s\n", own);
  fflush (file);

  /* The variable exists from the start, and to replace a value moves nothing under other threads.
   */
  g_setenv ("FREETDSCONF", path, TRUE);
  return file;
}

/* The login sends the section's name as the server's, by which Azure finds the database. So it is
 * "name,port", and zeros before the port tell apart two routes to one place. */
static char *
choose_name (GHashTable *sections, const DbaSqlserverRoute *route, const char *section)
{
  g_autofree char *server = g_ascii_strdown (route->name, MIN (strlen (route->name), 100));

  g_strcanon (server, G_CSET_a_2_z G_CSET_DIGITS ".:_-", '_');
  for (int width = 1;; width++)
    {
      g_autofree char *name = g_strdup_printf ("%s,%0*u", server, width, route->port);
      const char *known = g_hash_table_lookup (sections, name);

      if (known == NULL || g_str_equal (known, section))
        return g_steal_pointer (&name);
    }
}

char *
dba_freetds_add_route (const DbaSqlserverRoute *route, GError **error)
{
  static GMutex lock;
  static FILE *file;
  static GHashTable *sections; /* that it has, by name */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autoptr (GString) section = g_string_new (NULL);
  g_autofree char *name = NULL;

  if (!append_route (section, route, error))
    return NULL;

  sections = sections ?: g_hash_table_new (g_str_hash, g_str_equal);
  name = choose_name (sections, route, section->str);
  if (g_hash_table_contains (sections, name))
    return g_steal_pointer (&name);

  file = file ?: create_file ();
  if (file == NULL || fprintf (file, "[%s]\n%s", name, section->str) < 0 || fflush (file) != 0)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
                   _ ("FreeTDS cannot be configured: %s"), g_strerror (errno));
      return NULL;
    }

  g_hash_table_insert (sections, g_strdup (name), g_strdup (section->str));
  return g_steal_pointer (&name);
}
