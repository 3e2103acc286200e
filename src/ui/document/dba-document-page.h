#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* A data dictionary or a report. */
GtkWidget *dba_document_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
