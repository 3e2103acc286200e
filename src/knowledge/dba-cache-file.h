#pragma once

#include "knowledge/dba-cache-entry.h"

/* The persistent tier: an SQLite file that may be deleted at any time. One that is damaged is
 * started afresh. These block, on any thread; @entries are of DbaCacheEntry. */

gboolean dba_cache_file_load (const char *path, GPtrArray *entries, GError **error);

/* Makes room within @max_bytes by dropping what has gone unused for longest. Unless @replace is
 * set, the values that the file has stay. */
gboolean dba_cache_file_save (const char *path, GPtrArray *entries, gboolean replace,
                              gint64 max_bytes, GError **error);
