#pragma once

#include "base/dba-markdown.h"

void dba_markdown_append_cell_code (GString *out, const char *text);

/* Markdown of a model's. It keeps its lists and emphasis, but gets no link, image or HTML, by which
 * a viewer could be made to send data away. */
void dba_markdown_append_prose (GString *out, const char *markdown);
