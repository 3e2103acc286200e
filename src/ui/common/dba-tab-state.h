#pragma once

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

/* What a tab of the workspace is made from: its "kind", its "title" and its page's own members. A
 * tab of that kind with the same "key", or likewise without one, comes up in place of a new one.
 * States are stored, so members are only ever added. */

JsonObject *dba_tab_state_new (const char *kind, const char *title);

/* With a key that no other tab has. */
JsonObject *dba_tab_state_new_unique (const char *kind, const char *title);

/* The tab that explains @sql. */
JsonObject *dba_tab_state_new_plan (const char *sql);

/* Brings the tab up in @widget's window. */
void dba_tab_state_open (JsonObject *state, GtkWidget *widget);
