#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* An editor above its results. "title" and "busy" notify, and "changed" is emitted when there is
 * something new to save. Its actions are query.run, .run-script, .validate, .plan, .analyze,
 * .check-rewrite, .stop, .save, .save-as, .find, .format, .explain, .fix, .optimize, .commit and
 * .roll-back. */
#define DBA_TYPE_QUERY_PAGE (dba_query_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaQueryPage, dba_query_page, DBA, QUERY_PAGE, AdwBin)

/* @guard may be NULL. Besides the document's and the parameters', the state's members are "label",
 * "editor_height" and "agent", which is set while it shows the agent's statement untouched. */
GtkWidget *dba_query_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);
void dba_query_page_save_state (DbaQueryPage *self, JsonObject *state);

void dba_query_page_show_result (DbaQueryPage *self, const char *title, DbaToolResult *result);
void dba_query_page_select_cell (DbaQueryPage *self, guint row, guint column);
