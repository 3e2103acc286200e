#include "knowledge/dba-document-folder.h"

#include "base/dba-error.h"
#include "knowledge/dba-sections.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <stdint.h>
#include <sys/stat.h>

#define MAX_ENTRIES 100000
#define MAX_FILES 5000
#define MAX_FILE_MB 2
#define MAX_TOTAL_MB 50
#define MAX_DEPTH 20
#define MB 1000000L

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct
{
  GPtrArray *files;
  guint n_entries;
  gint64 n_bytes;
  GCancellable *cancellable;
} Walk;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DIR, closedir)

static gboolean
has_extension (const char *name, const char *extension)
{
  return g_ascii_strcasecmp (strrchr (name, '.') ?: "", extension) == 0;
}

gboolean
dba_document_is_markdown (const char *name)
{
  return has_extension (name, ".md") || has_extension (name, ".markdown");
}

static void
file_free (gpointer data)
{
  DbaDocumentFile *self = data;

  g_free (self->name);
  g_free (self->stamp);
  g_free (self);
}

static void
add_file (Walk *walk, const char *name, const struct stat *status)
{
  DbaDocumentFile *file = g_new (DbaDocumentFile, 1);

  file->name = g_strdup (name);
  file->stamp =
      g_strdup_printf ("%ju %jd %jd.%ld", (uintmax_t) status->st_ino, (intmax_t) status->st_size,
                       (intmax_t) status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
  g_ptr_array_add (walk->files, file);
  if (status->st_size <= MAX_FILE_MB * MB)
    walk->n_bytes += status->st_size;
}

static gboolean
may_go_on (Walk *walk, GError **error)
{
  if (++walk->n_entries > MAX_ENTRIES)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                 _ ("The folder of documents holds more than %'d files"), MAX_ENTRIES);
  else if (walk->files->len > MAX_FILES || walk->n_bytes > MAX_TOTAL_MB * MB)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                 _ ("The folder holds more than %'d documents or %d MB of them"), MAX_FILES,
                 MAX_TOTAL_MB);
  else
    return !g_cancellable_set_error_if_cancelled (walk->cancellable, error);

  dba_error_set_hint (error, _ ("Choose a folder further in."));
  return FALSE;
}

static DIR *
open_folder (int parent, const char *name, int flags)
{
  int descriptor = openat (parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);

  return descriptor >= 0 ? fdopendir (descriptor) : NULL;
}

static gboolean
walk_folder (Walk *walk, DIR *folder, const char *prefix, guint depth, GError **error)
{
  const struct dirent *entry = NULL;

  while ((entry = readdir (folder)) != NULL)
    {
      g_autofree char *name = g_build_filename (prefix, entry->d_name, NULL);
      g_autoptr (DIR) inner = NULL;
      struct stat status;

      if (*entry->d_name == '.'
          || fstatat (dirfd (folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        continue;

      if (S_ISREG (status.st_mode)
          && (dba_document_is_markdown (name) || has_extension (name, ".txt")))
        add_file (walk, name, &status);
      else if (S_ISDIR (status.st_mode) && depth < MAX_DEPTH)
        inner = open_folder (dirfd (folder), entry->d_name, O_NOFOLLOW);

      if (!may_go_on (walk, error)
          || (inner != NULL && !walk_folder (walk, inner, name, depth + 1, error)))
        return FALSE;
    }

  return TRUE;
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(DbaDocumentFile *const *) a)->name, (*(DbaDocumentFile *const *) b)->name);
}

GPtrArray *
dba_document_folder_list (const char *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (file_free);
  g_autoptr (DIR) top = open_folder (AT_FDCWD, folder, 0);
  Walk walk = { files, .cancellable = cancellable };

  if (top == NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("The folder of documents cannot be read: %s"), g_strerror (errno));
      return NULL;
    }
  if (!walk_folder (&walk, top, "", 0, error))
    return NULL;

  g_ptr_array_sort (files, compare_files);
  return g_steal_pointer (&files);
}

/* A part of the path may have become a link, or the file a pipe, since the folder was listed. */
static GInputStream *
open_within (const char *folder, const char *name, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", -1);
  int descriptor = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  int cause = errno;

  for (char **part = parts; descriptor >= 0 && *part != NULL; part++)
    {
      int parent = descriptor;

      descriptor = openat (parent, *part, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
      cause = errno;
      close (parent);
    }
  if (descriptor >= 0)
    return g_unix_input_stream_new (descriptor, TRUE);

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (cause), g_strerror (cause));
  return NULL;
}

char *
dba_document_folder_read (const char *folder, const char *name, GError **error)
{
  g_autoptr (GInputStream) stream = open_within (folder, name, error);
  g_autofree char *limit = g_format_size (MAX_FILE_MB * MB);
  g_autoptr (GString) text = g_string_new (NULL);
  char block[16384];
  gssize length = -1;

  while (stream != NULL && text->len <= MAX_FILE_MB * MB
         && (length = g_pollable_stream_read (stream, block, sizeof block, FALSE, NULL, error)) > 0)
    g_string_append_len (text, block, length);
  if (length < 0)
    return NULL;

  if (length > 0)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("It is larger than %s"), limit);
  else if (!g_utf8_validate_len (text->str, text->len, NULL))
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("It is not UTF-8 text"));
  else
    {
      g_string_erase (text, 0, g_str_has_prefix (text->str, BYTE_ORDER_MARK) ? 3 : 0);
      dba_sections_unify_line_ends (text);
      return g_string_free (g_steal_pointer (&text), FALSE);
    }

  return NULL;
}
