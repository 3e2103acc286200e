#pragma once

#include "guard/dba-guard.h"

/* A small model repeats a slip that it is told of, so we put right those that the catalog can
 * settle. What comes back is a new statement, to be shown and guarded like any other; NULL if there
 * is nothing to put right. */

/* For a statement that failed: names written in another style, a column given to the wrong table or
 * to none of two, a table that was not joined, and a part of a date asked for in another dialect.
 */
char *dba_mend_names (DbaCatalog *catalog, const char *sql);

/* Blocks. For one that found nothing: texts that the column has in another case or spacing. */
char *dba_mend_values (DbaGuard *guard, DbaCatalog *catalog, const char *sql,
                       GCancellable *cancellable);
