#pragma once

#include <glib.h>

/* Words as FTS5 indexes them: in lower case, without accents, and cut to their English stems. */

/* Every word of @text, in order. Any thread. */
GStrv dba_stems_split (const char *text);

/* Whether a stem, such as that of "the" or "which", says nothing of a topic. */
gboolean dba_stems_is_filler (const char *stem);

/* The set of the stems of @text that are not filler. */
GHashTable *dba_stems_collect (const char *text);
