#include "engines/dba-discovery.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "engines/dba-engines.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SOCKET_FOLDERS "/run/postgresql:/run/mysqld:/var/lib/mysql:/tmp"
#define FIRST_OWN_PORT 1024 /* below it, an engine's port is the web's */
#define MAX_DEPTH 4
#define MAX_ENTRIES 50000
#define MAX_FILES 200

/* Any address or the loopback one, as /proc/net/tcp and tcp6 spell them in either byte order. */
#define LOCAL "(?:0+|0100007F|7F000001|0{24}(?:01000000|00000001)|0{16}FFFF00000100007F)"

typedef struct
{
  DbaDiscovery *found;
  GKeyFile *signs;
  GCancellable *cancellable;
  guint n_entries;
} Search;

static GStrv
dup_signs (Search *self, const DbaEngine *engine, const char *key)
{
  return g_key_file_get_string_list (self->signs, engine->id, key, NULL, NULL)
             ?: g_new0 (char *, 1);
}

static gboolean
file_matches (const char *path, const char *pattern)
{
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL)
         && g_regex_match_simple (pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void
add_server (Search *self, const DbaEngine *engine, const char *host, guint port)
{
  DbaAddress *address = dba_address_new (engine);

  address->host = g_strdup (host);
  address->port = port;
  g_ptr_array_add (self->found->servers, address);
}

/* Of the engines that share a port, the first is the likeliest. */
static void
try_port (Search *self, const DbaEngine *engine, guint port)
{
  g_autofree char *pattern = g_strdup_printf (": " LOCAL ":%04X 0+:0000 0A ", port);

  for (guint i = 0; i < self->found->servers->len; i++)
    if (((DbaAddress *) self->found->servers->pdata[i])->port == port)
      return;

  if (file_matches ("/proc/net/tcp", pattern) || file_matches ("/proc/net/tcp6", pattern))
    add_server (self, engine, "localhost", port);
}

static gboolean
try_named_port (Search *self, const char *pair, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (pair, "=", 2);
  guint64 port = 0;

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (g_strv_length (parts) == 2 && !(*engine)->is_file
        && g_strv_contains ((*engine)->schemes, g_strstrip (parts[0]))
        && g_ascii_string_to_unsigned (g_strstrip (parts[1]), 10, 1, G_MAXUINT16, &port, NULL))
      {
        try_port (self, *engine, port);
        return TRUE;
      }

  return dba_fail_usage (error, _ ("In DBAGENT_DISCOVER_PORTS, “%s” is not like postgres=5433."),
                         pair);
}

static gboolean
find_ports (Search *self, GError **error)
{
  const char *named = g_getenv ("DBAGENT_DISCOVER_PORTS");
  g_auto (GStrv) pairs = g_strsplit (named ?: "", ",", -1);

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    if (named == NULL && (*engine)->default_port >= FIRST_OWN_PORT)
      try_port (self, *engine, (*engine)->default_port);

  for (char **pair = pairs; *pair != NULL; pair++)
    if (!try_named_port (self, *pair, error))
      return FALSE;

  return TRUE;
}

/* A socket outlives a server that was killed. The server may have named it through a link. */
static gboolean
is_live_socket (const char *path, const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf (" 00010000 0001 01 +\\d+ .*/%s$", escaped);
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISSOCK (status.st_mode)
         && file_matches ("/proc/net/unix", pattern);
}

static void
try_socket (Search *self, const DbaEngine *engine, const char *folder, const char *name)
{
  g_auto (GStrv) patterns = dup_signs (self, engine, "sockets");
  g_autofree char *path = g_build_filename (folder, name, NULL);
  guint port = g_ascii_strtoull ((strrchr (name, '.') ?: ".") + 1, NULL, 10);

  for (char **pattern = patterns; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, name) && is_live_socket (path, name))
      add_server (self, engine, port != 0 ? folder : path, port);
}

static void
find_sockets (Search *self)
{
  g_auto (GStrv) folders =
      g_strsplit (g_getenv ("DBAGENT_DISCOVER_SOCKETS") ?: SOCKET_FOLDERS, ":", -1);

  for (char **folder = folders; *folder != NULL; folder++)
    {
      g_autoptr (GDir) dir = g_dir_open (*folder, 0, NULL);
      const char *name = NULL;

      while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
        for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
          try_socket (self, *engine, *folder, name);
    }
}

static gboolean
is_open_here (const GStatBuf *file)
{
  g_autoptr (GDir) dir = g_dir_open ("/proc/self/fd", 0, NULL);
  const char *name = NULL;
  struct stat status;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (fstat ((int) g_ascii_strtoll (name, NULL, 10), &status) == 0
        && status.st_ino == file->st_ino && status.st_dev == file->st_dev)
      return TRUE;

  return FALSE;
}

/* Closing a file would drop every lock that this process has on it, so one that is open is taken at
 * its name's word. */
static gboolean
has_mark (Search *self, const DbaEngine *engine, const char *path, const GStatBuf *status)
{
  g_autofree char *mark = g_key_file_get_string (self->signs, engine->id, "mark", NULL);
  int offset = g_key_file_get_integer (self->signs, engine->id, "offset", NULL);
  char start[32] = "";
  int fd = -1;

  if (is_open_here (status))
    return TRUE;
  if ((fd = g_open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0)) < 0)
    return FALSE;

  if (pread (fd, start, sizeof start - 1, offset) < 0)
    *start = '\0';
  close (fd);
  return g_str_has_prefix (start, mark);
}

static void
try_file (Search *self, const char *path, const GStatBuf *status)
{
  g_autofree char *extension = g_ascii_strdown ((strrchr (path, '.') ?: ".") + 1, -1);

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      g_auto (GStrv) known = (*engine)->is_file ? dup_signs (self, *engine, "extensions") : NULL;
      DbaAddress *address = NULL;

      if (known == NULL || !g_strv_contains ((const char *const *) known, extension)
          || !has_mark (self, *engine, path, status))
        continue;

      address = dba_address_new (*engine);
      address->database = g_strdup (path);
      g_ptr_array_add (self->found->files, address);
      return;
    }
}

/* Links are not followed, and what is hidden is left alone. */
static void
read_folder (Search *self, const char *folder, GPtrArray *below)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name = NULL;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      self->found->is_cut = ++self->n_entries > MAX_ENTRIES || self->found->files->len == MAX_FILES;
      if (self->found->is_cut || g_cancellable_is_cancelled (self->cancellable))
        return;
      if (*name == '.' || g_str_equal (name, "node_modules") || g_lstat (path, &status) != 0)
        continue;

      if (S_ISDIR (status.st_mode))
        g_ptr_array_add (below, g_steal_pointer (&path));
      else if (S_ISREG (status.st_mode))
        try_file (self, path, &status);
    }
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(DbaAddress *const *) a)->database, (*(DbaAddress *const *) b)->database);
}

/* Level by level, so that a search that is cut short has seen what is nearest. */
static void
find_files (Search *self, const char *folder)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  guint next = 0;

  g_ptr_array_add (folders, g_strdup (folder));
  for (guint depth = 0; depth <= MAX_DEPTH; depth++)
    for (guint end = folders->len; next < end && !self->found->is_cut; next++)
      read_folder (self, folders->pdata[next], folders);

  g_ptr_array_sort (self->found->files, compare_files);
}

static GStrv
find_programs (Search *self)
{
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      g_auto (GStrv) names = dup_signs (self, *engine, "programs");

      for (char **name = names; *name != NULL; name++)
        {
          g_autofree char *path = g_find_program_in_path (*name);

          if (path != NULL)
            g_strv_builder_add (found, *name);
        }
    }

  return g_strv_builder_end (found);
}

DbaDiscovery *
dba_discovery_new (const char *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaDiscovery) self = g_new0 (DbaDiscovery, 1);
  g_autoptr (GKeyFile) signs = g_key_file_new ();
  Search search = { self, signs, cancellable };

  self->servers = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_address_free);
  self->files = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_address_free);
  if (!g_key_file_load_from_data (signs, dba_data_get_text ("engines/discovery.ini"), -1, 0, error)
      || !find_ports (&search, error))
    return NULL;

  find_sockets (&search);
  find_files (&search, folder);
  self->programs = find_programs (&search);

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
dba_discovery_free (DbaDiscovery *self)
{
  g_ptr_array_unref (self->servers);
  g_ptr_array_unref (self->files);
  g_strfreev (self->programs);
  g_free (self);
}
