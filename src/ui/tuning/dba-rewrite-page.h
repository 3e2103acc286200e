#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Checks a rewrite of the statement in the state's "sql"; see dba_comparison_to_tab_state(). It
 * runs nothing until it is asked to. */
GtkWidget *dba_rewrite_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
