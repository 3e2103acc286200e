#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* The agent's rows from another database than the workspace's, or from several. It has no editor,
 * as their statement would not run here. */
#define DBA_TYPE_ROWS_PAGE (dba_rows_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaRowsPage, dba_rows_page, DBA, ROWS_PAGE, AdwBin)

GtkWidget *dba_rows_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
void dba_rows_page_show_result (DbaRowsPage *self, DbaToolResult *result);
void dba_rows_page_select_cell (DbaRowsPage *self, guint row, guint column);
