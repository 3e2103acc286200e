#pragma once

#include <glib.h>

/* Names and statements in Markdown that we write. Whatever they hold, they stay text. */
void dba_markdown_append_text (GString *out, const char *text);
void dba_markdown_append_code (GString *out, const char *text);
void dba_markdown_append_block (GString *out, const char *language, const char *text);
