#pragma once

#include <gio/gio.h>

/* Writes everything to @stream, and leaves it open. */
typedef gboolean (*DbaFillFunc) (GOutputStream *stream, gconstpointer data,
                                 GCancellable *cancellable, GError **error);

/* Writes one of the person's files, whole or not at all. One that exists keeps its owner and mode,
 * and through a link it is the target that is replaced. These block.
 *
 * g_file_replace() will not do: it writes a new file, or a linked one, in place. And on a full
 * disk, g_file_replace_contents() puts what it could write in place of the old file. */
gboolean dba_file_replace (GFile *file, DbaFillFunc fill, gconstpointer data,
                           GCancellable *cancellable, GError **error);
gboolean dba_file_replace_bytes (GFile *file, const char *bytes, gsize length,
                                 GCancellable *cancellable, GError **error);
