#pragma once

#include <glib.h>

/* Blocks; any thread. A page that loads nothing else. With @is_linked it opens with its contents,
 * and a table or column that is named as code leads to that table's heading. */
char *dba_document_render_html (const char *title, const char *markdown, gboolean is_linked);
