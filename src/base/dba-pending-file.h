#pragma once

#include <gio/gio.h>

/* A private file that gets its name only once it is whole. Freed before that, it leaves nothing,
 * not even a folder that was made for it. These block. */
typedef struct
{
  char *draft; /* where to write meanwhile; it exists, and is empty */
  char *path;
  int fd;
  gboolean replaces;
  gboolean made_folder;
} DbaPendingFile;

/* Unless it @replaces, a name that is taken gets -2, -3 and so on before its extension. */
DbaPendingFile *dba_pending_file_new (const char *path, gboolean replaces, GError **error);
void dba_pending_file_free (DbaPendingFile *self);

/* Gives the path that it took. */
char *dba_pending_file_finish (DbaPendingFile *self, GError **error);

/* Such as "orders-20250131-140509.csv". Of @title, only letters and digits remain. */
char *dba_files_build_dated_name (const char *title, const char *extension);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaPendingFile, dba_pending_file_free)
