#include "base/dba-pending-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_TITLE_BYTES 80

static gboolean
fail (const char *path, int cause, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), _ ("Cannot write “%s”: %s"), shown,
               g_strerror (cause));
  return FALSE;
}

DbaPendingFile *
dba_pending_file_new (const char *path, gboolean replaces, GError **error)
{
  g_autoptr (DbaPendingFile) self = g_new0 (DbaPendingFile, 1);
  g_autofree char *folder = NULL;

  /* Through a link, what it points to is replaced. */
  self->path = (replaces ? realpath (path, NULL) : NULL) ?: g_strdup (path);
  self->replaces = replaces;
  self->fd = -1;
  folder = g_path_get_dirname (self->path);
  self->made_folder = !g_file_test (folder, G_FILE_TEST_EXISTS);
  self->draft = g_build_filename (folder, ".dbagent-XXXXXX", NULL);

  if (replaces && g_file_test (path, G_FILE_TEST_EXISTS)
      && !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    errno = EISDIR;
  else if (g_mkdir_with_parents (folder, 0700) == 0)
    self->fd = g_mkstemp_full (self->draft, O_RDWR | O_CLOEXEC, 0600);

  return self->fd >= 0 || fail (path, errno, error) ? g_steal_pointer (&self) : NULL;
}

void
dba_pending_file_free (DbaPendingFile *self)
{
  g_autofree char *folder = g_path_get_dirname (self->path);

  if (self->fd >= 0)
    {
      close (self->fd);
      g_unlink (self->draft);
    }
  if (self->made_folder)
    g_rmdir (folder);

  g_free (self->draft);
  g_free (self->path);
  g_free (self);
}

/* Creating the file is the one test of a free name that no other program can overtake. */
static char *
reserve_name (const char *path)
{
  const char *dot = strrchr (strrchr (path, '/') ?: path, '.') ?: path + strlen (path);

  for (guint n = 1;; n++)
    {
      g_autofree char *name =
          n > 1 ? g_strdup_printf ("%.*s-%u%s", (int) (dot - path), path, n, dot) : g_strdup (path);
      int fd = g_open (name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

      if (fd >= 0)
        close (fd);
      if (fd >= 0 || errno != EEXIST)
        return fd >= 0 ? g_steal_pointer (&name) : NULL;
    }
}

char *
dba_pending_file_finish (DbaPendingFile *self, GError **error)
{
  g_autofree char *path = NULL;

  if (fsync (self->fd) == 0)
    path = self->replaces ? g_strdup (self->path) : reserve_name (self->path);
  if (path == NULL || g_rename (self->draft, path) != 0)
    {
      fail (self->path, errno, error);
      if (path != NULL && !self->replaces)
        g_unlink (path);
      return NULL;
    }

  close (self->fd);
  self->fd = -1;
  self->made_folder = FALSE;
  return g_steal_pointer (&path);
}

char *
dba_files_build_dated_name (const char *title, const char *extension)
{
  g_autofree char *ascii = g_str_to_ascii (title, "C");
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");

  g_strcanon (ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  return g_strdup_printf ("%.*s-%s.%s", MAX_TITLE_BYTES, ascii, time, extension);
}
