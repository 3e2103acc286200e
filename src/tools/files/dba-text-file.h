#pragma once

#include <gio/gio.h>

#define DBA_TEXT_FILE_MAX_BYTES ((gsize) 512 * 1024)

/* Blocks. The UTF-8 text of a file that the fence has passed; anything else is DBA_ERROR_USAGE. Of
 * one over the limit it gives the start and sets @is_cut, or fails if @is_cut is NULL. */
char *dba_text_file_read (const char *real, gboolean *is_cut, GError **error);

/* Lends the line at *@at, ending it in place and without its line break, and moves on. NULL after
 * the last. */
char *dba_text_file_take_line (char **at);

/* What changes between two texts, with a few lines around it, as diff -u marks them. */
char *dba_text_file_diff (const char *before, const char *after);
