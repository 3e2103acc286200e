#pragma once

#include "db/dba-engine.h"

/* The engine's own row of that name in the connection form, or NULL. */
const DbaFormField *dba_engine_get_field (const DbaEngine *engine, const char *name);
