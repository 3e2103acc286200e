#include "base/dba-files.h"

#include <errno.h>
#include <glib/gi18n.h>

const char *
dba_data_get_text (const char *path)
{
  g_autofree char *resource = g_strconcat ("/org/dbagent/App/", path, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, &error);

  if (bytes == NULL)
    g_error ("%s", error->message);

  /* An uncompressed resource points into the executable, and ends in a NUL. */
  return g_bytes_get_data (bytes, NULL);
}

gboolean
dba_data_has (const char *path)
{
  g_autofree char *resource = g_strconcat ("/org/dbagent/App/", path, NULL);

  return g_resources_get_info (resource, 0, NULL, NULL, NULL);
}

char *
dba_files_build_config_path (const char *name)
{
  return g_build_filename (g_get_user_config_dir (), "dbagent", name, NULL);
}

char *
dba_files_build_data_path (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), "dbagent", name, NULL);
}

char *
dba_files_build_state_path (const char *name)
{
  return g_build_filename (g_get_user_state_dir (), "dbagent", name, NULL);
}

char *
dba_files_build_cache_path (const char *name)
{
  return g_build_filename (g_get_user_cache_dir (), "dbagent", name, NULL);
}

char *
dba_files_expand_home (const char *path)
{
  if (g_str_equal (path, "~") || g_str_has_prefix (path, "~/"))
    return g_build_filename (g_get_home_dir (), path + 1, NULL);

  return g_strdup (path);
}

gboolean
dba_files_make_parents (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int cause = 0;

  if (g_mkdir_with_parents (folder, 0700) == 0)
    return TRUE;

  cause = errno;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
               _ ("Cannot create the folder “%s”: %s"), folder, g_strerror (cause));
  return FALSE;
}
