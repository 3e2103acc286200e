#pragma once

#include <glib.h>

/* Names, values and statements in Markdown that we write. Whatever they hold, they stay text. */

/* These give one line. The first two are fit for a heading or a paragraph, and the first and the
 * third for a table's cell. */
void dba_markdown_append_text (GString *out, const char *text);
void dba_markdown_append_code (GString *out, const char *text);
void dba_markdown_append_cell_code (GString *out, const char *text);

/* A fenced listing, and an empty line. */
void dba_markdown_append_block (GString *out, const char *language, const char *text);

/* Markdown of a model's. It keeps its lists and emphasis, but gets no link, image or HTML, by which
 * a viewer could be made to send data away. */
void dba_markdown_append_prose (GString *out, const char *markdown);
