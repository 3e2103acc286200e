#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* A database's health report. */
GtkWidget *dba_health_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
