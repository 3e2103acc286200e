#pragma once

#include "db/dba-engine.h"

/* The engine's own row of that name, in any case, in the connection form, or NULL. */
const DbaFormField *dba_engine_get_field (const DbaEngine *engine, const char *name);

/* Whether the form has the row of that name, of those that any server has. */
gboolean dba_engine_shows_field (const DbaEngine *engine, const char *name);
