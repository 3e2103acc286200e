#pragma once

#include "guard/dba-guard.h"

/* Rows that the agent has read from a database, as a table to be joined with others. It owns
 * nothing. */
typedef struct
{
  const char *table;
  DbaGuard *guard;
  const char *sql; /* the statement that gave them */
  DbaResult *rows;
} DbaInput;

/* Blocks. A private SQLite database in memory that holds @inputs, under a guard that hides whatever
 * their own guards would hide now. An input that is no longer in scope is refused, and one that is
 * cut off is an error. What a model should know of how values were stored is appended to @notes. */
DbaGuard *dba_combination_new (const DbaInput *inputs, guint n_inputs, GString *notes,
                               GCancellable *cancellable, GError **error);
