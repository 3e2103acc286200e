#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* One tab's saved state, and the page that is made from it when it is first needed; so a session
 * of forty tabs comes back as quickly as one. The state has "kind",
 * "title" and the page's own members. It is stored, so members are only ever added.
 * "title" and "busy" notify. "changed" is emitted when there is something new to save. */
#define DBA_TYPE_TAB (dba_tab_get_type ())
G_DECLARE_FINAL_TYPE (DbaTab, dba_tab, DBA, TAB, AdwBin)

JsonObject *dba_tab_state_new (const char *kind, const char *title);

/* NULL if the state is of no kind that can be shown. Only a query or a plan can do without @guard.
 */
DbaTab *dba_tab_new (DbaCore *core, DbaGuard *guard, JsonObject *state);

GtkWidget *dba_tab_get_page (DbaTab *self);
JsonObject *dba_tab_get_state (DbaTab *self);
gboolean dba_tab_is_query (DbaTab *self);

/* Whether @state is of the same table, diagram, file or "key", or both are the agent's untouched
 * result.
 */
gboolean dba_tab_matches (DbaTab *self, JsonObject *state);
