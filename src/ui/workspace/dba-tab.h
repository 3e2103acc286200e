#pragma once

#include "app/dba-core.h"
#include "ui/common/dba-tab-state.h"

#include <adwaita.h>

/* One tab's saved state, and the page that is made from it when it is first needed; so a session
 * of forty tabs comes back as quickly as one. See dba-tab-state.h.
 * "title" and "busy" notify; a page may set the second through the action tab.set-busy (b).
 * "changed" is emitted when there is something new to save. */
#define DBA_TYPE_TAB (dba_tab_get_type ())
G_DECLARE_FINAL_TYPE (DbaTab, dba_tab, DBA, TAB, AdwBin)

/* NULL if the state is of no known kind, or of one that needs a @guard and has none. */
DbaTab *dba_tab_new (DbaCore *core, DbaGuard *guard, JsonObject *state);

GtkWidget *dba_tab_get_page (DbaTab *self);
JsonObject *dba_tab_get_state (DbaTab *self);
gboolean dba_tab_is_query (DbaTab *self);

/* Whether @state is of the same table, diagram, file or "key", or both are the agent's untouched
 * result.
 */
gboolean dba_tab_matches (DbaTab *self, JsonObject *state);
