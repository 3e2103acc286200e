#pragma once

#include "guard/dba-guard.h"

/* Blocks. The one of @guards whose name, description, tables or columns the words of @question
 * point to; NULL if they point to none, or to several. Only what is in scope counts. */
DbaGuard *dba_destination_find (const char *question, GPtrArray *guards, GCancellable *cancellable);
