#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* What the agent was taught about a database. */
GtkWidget *dba_knowledge_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
