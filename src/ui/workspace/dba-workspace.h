#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* The tabs beside the conversation, with their own header bar. "n-pages" is a notifying property.
 * Each database has its own tabs, and only those of the current one show. */
#define DBA_TYPE_WORKSPACE (dba_workspace_get_type ())
G_DECLARE_FINAL_TYPE (DbaWorkspace, dba_workspace, DBA, WORKSPACE, AdwBin)

GtkWidget *dba_workspace_new (DbaCore *core);
AdwHeaderBar *dba_workspace_get_header_bar (DbaWorkspace *self);
guint dba_workspace_get_n_pages (DbaWorkspace *self);

/* The database that new tabs open on; may be NULL. Its saved tabs come back the first time. */
void dba_workspace_set_database (DbaWorkspace *self, DbaGuard *guard);

/* Saves and closes that database's tabs. */
void dba_workspace_close_database (DbaWorkspace *self, DbaGuard *guard);

/* Brings up the tab that @state describes; see dba-tab-state.h. */
void dba_workspace_open_tab (DbaWorkspace *self, JsonObject *state);
void dba_workspace_open_sql (DbaWorkspace *self, const char *sql, gboolean run);
void dba_workspace_open_file (DbaWorkspace *self, GFile *file);
void dba_workspace_browse_table (DbaWorkspace *self, const char *schema, const char *name);
void dba_workspace_show_structure (DbaWorkspace *self, const char *schema, const char *name);
void dba_workspace_show_diagram (DbaWorkspace *self, const char *schema, const char *name);

/* The agent's statement with its rows or chart. It takes the place of the last one shown this way,
 * unless the person has edited that, and comes to the front unless the focus is in a tab. */
void dba_workspace_show_result (DbaWorkspace *self, const char *title, DbaToolResult *result);

/* The same for rows of another database, in a tab without an editor. */
void dba_workspace_show_rows (DbaWorkspace *self, const char *title, DbaToolResult *result);

/* Selects a cell of the rows that were last shown in either way. */
void dba_workspace_select_cell (DbaWorkspace *self, guint row, guint column);

/* Blocks briefly: the last save of the open tabs, as the window closes. */
void dba_workspace_save (DbaWorkspace *self);
