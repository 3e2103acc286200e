#pragma once

#include <gio/gio.h>

/* Reading a folder of Markdown and text files. Both calls block. */

typedef struct
{
  char *name;  /* its path within the folder */
  char *stamp; /* changes when the file does */
} DbaDocumentFile;

/* Hidden files and symbolic links are left out, so nothing outside @folder is reached. A folder
 * past the limits is DBA_ERROR_USAGE. Returns: (element-type DbaDocumentFile): by name. */
GPtrArray *dba_document_folder_list (const char *folder, GCancellable *cancellable, GError **error);

/* UTF-8 with \n for line ends. The error's message does not name the file. */
char *dba_document_folder_read (const char *folder, const char *name, GError **error);

gboolean dba_document_is_markdown (const char *name);
