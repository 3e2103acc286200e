#pragma once

#include "db/dba-connection.h"
#include "sql/dba-parameters.h"

/* Fills in @statement's text and parameters from what was typed for each, by name. @values may be
 * NULL. The statement borrows from both arguments; its array of parameters is the caller's to free,
 * on failure too. */
gboolean dba_run_bind_values (DbaStatement *statement, const DbaParameters *parameters,
                              GHashTable *values, GError **error);
