/* Saved and pasted plans, which open with or without a database. */

#include "ui/shell/dba-window-private.h"

#include "base/dba-json.h"
#include "ui/common/dba-ui.h"
#include "ui/plan/dba-plan-page.h"
#include "ui/workspace/dba-tab.h"

#include <glib/gi18n.h>

/* Each has a tab of its own, since a file may have changed since it was last opened. */
static void
open_tab (DbaWindow *self, const char *title, const char *member, const char *value)
{
  g_autoptr (JsonObject) state = dba_tab_state_new_unique ("plan", title);

  dba_json_set_string (state, member, value);
  dba_workspace_open_tab (self->workspace, state);
  dba_window_show_workspace (self);
}

void
dba_window_open_plan (DbaWindow *self, GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *title = g_filename_display_name (name);

  open_tab (self, title, "file", uri);
}

static void
chosen_cb (GtkWidget *widget, GFile *file)
{
  dba_window_open_plan (DBA_WINDOW (widget), file);
}

void
dba_window_choose_plan (DbaWindow *self, GVariant *unused)
{
  g_autoptr (GtkFileFilter) filter = dba_plan_filter_new ();

  dba_ui_choose_file (GTK_WIDGET (self), _ ("Open a Query Plan"), filter, chosen_cb);
}

static void
pasted_cb (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaWindow) self = data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (gtk_window_get_application (GTK_WINDOW (self)) == NULL)
    return;

  if (text != NULL && g_utf8_validate (text, -1, NULL))
    open_tab (self, _ ("Pasted Plan"), "pasted", text);
  else
    dba_ui_toast (GTK_WIDGET (self), _ ("Copy what EXPLAIN (FORMAT JSON) prints, then paste it"));
}

void
dba_window_paste_plan (DbaWindow *self, GVariant *unused)
{
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (self)), NULL, pasted_cb,
                                 g_object_ref (self));
}
