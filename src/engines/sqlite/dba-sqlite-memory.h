#pragma once

#include "engines/dba-scratch.h"

#include <sqlite3.h>

/* For the driver: whether @address is that of a dba_scratch_new(). */
gboolean dba_sqlite_is_memory (const DbaAddress *address);

/* Its rows come from sources that have decimals, so this replaces sum() with one that adds digits:
 * 0.1 and 0.2 make 0.3. */
void dba_sqlite_add_exact_sum (sqlite3 *db);
