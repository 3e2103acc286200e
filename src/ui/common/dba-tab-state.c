#include "ui/common/dba-tab-state.h"

#include "base/dba-json.h"

#include <glib/gi18n.h>

JsonObject *
dba_tab_state_new (const char *kind, const char *title)
{
  JsonObject *state = json_object_new ();

  dba_json_set_string (state, "kind", kind);
  dba_json_set_string (state, "title", title);

  return state;
}

JsonObject *
dba_tab_state_new_unique (const char *kind, const char *title)
{
  JsonObject *state = dba_tab_state_new (kind, title);
  g_autofree char *key = g_uuid_string_random ();

  dba_json_set_string (state, "key", key);
  return state;
}

JsonObject *
dba_tab_state_new_plan (const char *sql)
{
  JsonObject *state = dba_tab_state_new ("plan", _ ("Plan"));

  dba_json_set_string (state, "key", sql);
  dba_json_set_string (state, "sql", sql);
  return state;
}

void
dba_tab_state_open (JsonObject *state, GtkWidget *widget)
{
  g_autofree char *text = dba_json_object_to_string (state);

  gtk_widget_activate_action (widget, "win.open-tab", "s", text);
}
