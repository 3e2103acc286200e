#include "db/dba-engine-parts.h"

#include <glib/gi18n.h>

gboolean
dba_engine_require (const DbaEngine *self, gboolean has_it, const char *what, GError **error)
{
  if (!has_it)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("%s is not available on %s"), what,
                 self->title);

  return has_it;
}
