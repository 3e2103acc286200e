#pragma once

#include <glib.h>

/* Enough of a name or a word to know it by in a message. */
#define DBA_EXCERPT_NAME 60

/* The start of any bytes as UTF-8: at most @max_chars characters, and an ellipsis if there were
 * more. A precision such as %.60s would cut a character in two. */
char *dba_excerpt (const char *text, gsize max_chars);
