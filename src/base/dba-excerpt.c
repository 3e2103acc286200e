#include "base/dba-excerpt.h"

char *
dba_excerpt (const char *text, gsize max_chars)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if ((gsize) g_utf8_strlen (valid, -1) <= max_chars)
    return g_steal_pointer (&valid);

  *g_utf8_offset_to_pointer (valid, (glong) max_chars) = '\0';
  return g_strconcat (valid, "…", NULL);
}
