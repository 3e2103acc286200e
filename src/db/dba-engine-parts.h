#pragma once

#include "db/dba-engine.h"

/* Returns @has_it. If that is FALSE, says in G_IO_ERROR_NOT_SUPPORTED that the engine lacks @what,
 * which is translated. */
gboolean dba_engine_require (const DbaEngine *self, gboolean has_it, const char *what,
                             GError **error);
