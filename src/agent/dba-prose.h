#pragma once

#include <glib.h>

/* An answer's Markdown with spaces in place of all that states nothing: code, addresses and the
 * numbers of lists and of tables' rows. Offsets stay as they were, and the text becomes UTF-8. */
char *dba_prose_extract (const char *markdown);

/* The last fenced listing that is a query, or NULL. */
char *dba_prose_dup_last_query (const char *markdown);

/* Whether @pattern, a regular expression, matches whole words of @prose in any case. */
gboolean dba_prose_says (const char *prose, const char *pattern);
