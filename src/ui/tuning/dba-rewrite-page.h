#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Checks a rewrite of the statement in the state's "sql". */
GtkWidget *dba_rewrite_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
