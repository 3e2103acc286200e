#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Tries an index out, and builds it. The state has the "sql" to speed up, the "index" to try, or
 * both; see dba_index_tab_state_new(). */
GtkWidget *dba_index_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
