#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* A plan, or two side by side. The state has "sql" and "analyze", or a saved plan's "file" or
 * "text". */
GtkWidget *dba_plan_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
