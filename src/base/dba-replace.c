#include "base/dba-replace.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>

static GFile *
resolve_links (GFile *file)
{
  const char *path = g_file_peek_path (file);
  g_autofree char *real = path != NULL ? realpath (path, NULL) : NULL;

  return real != NULL ? g_file_new_for_path (real) : g_object_ref (file);
}

static GFile *
name_draft (GFile *file)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_strdup_printf (".dbagent-export-%08x", g_random_int ());

  return g_file_get_child (folder, name);
}

/* Renaming over a file would get round its being read-only. */
static gboolean
check_replaceable (GFileInfo *info, GError **error)
{
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                         _ ("it is not an ordinary file"));
  else if (g_file_info_has_attribute (info, G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE)
           && !g_file_info_get_attribute_boolean (info, G_FILE_ATTRIBUTE_ACCESS_CAN_WRITE))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, g_strerror (EACCES));
  else
    return TRUE;

  return FALSE;
}

static gboolean
replace (GFile *target, DbaFillFunc fill, gconstpointer data, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GFile) draft = NULL;
  g_autoptr (GOutputStream) stream = NULL;
  g_autoptr (GFileInfo) replaced =
      g_file_query_info (target, "standard::type,access::can-write,unix::mode,unix::uid,unix::gid",
                         G_FILE_QUERY_INFO_NONE, cancellable, NULL);

  if (replaced != NULL && !check_replaceable (replaced, error))
    return FALSE;

  draft = name_draft (target);
  stream = G_OUTPUT_STREAM (g_file_create (draft, G_FILE_CREATE_NONE, cancellable, error));
  if (stream == NULL)
    return FALSE;

  /* A private file stays private, where the file system has such a thing. */
  if (replaced != NULL)
    g_file_set_attributes_from_info (draft, replaced, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  if (fill (stream, data, cancellable, error)
      && !g_cancellable_set_error_if_cancelled (cancellable, error)
      && g_output_stream_close (stream, NULL, error)
      && g_file_move (draft, target, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
    return TRUE;

  g_file_delete (draft, NULL, NULL);
  return FALSE;
}

gboolean
dba_file_replace (GFile *file, DbaFillFunc fill, gconstpointer data, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (GFile) target = resolve_links (file);
  g_autofree char *name = g_file_get_parse_name (file);

  if (replace (target, fill, data, cancellable, error))
    return TRUE;

  g_prefix_error (error, _ ("Cannot write “%s”: "), name);
  return FALSE;
}

static gboolean
fill_from_vector (GOutputStream *stream, gconstpointer data, GCancellable *cancellable,
                  GError **error)
{
  const GOutputVector *vector = data;

  return g_output_stream_write_all (stream, vector->buffer, vector->size, NULL, cancellable, error);
}

gboolean
dba_file_replace_bytes (GFile *file, const char *bytes, gsize length, GCancellable *cancellable,
                        GError **error)
{
  return dba_file_replace (file, fill_from_vector, &(GOutputVector){ bytes, length }, cancellable,
                           error);
}
