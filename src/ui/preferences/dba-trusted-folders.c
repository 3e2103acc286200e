#include "ui/preferences/dba-trusted-folders.h"

#include "app/dba-trust.h"
#include "base/dba-task.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/preferences/dba-trust-dialog.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static DbaSettings *
get_settings (gpointer list)
{
  return g_object_get_data (list, "settings");
}

static GtkWidget *
get_list (GtkWidget *button)
{
  return gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX);
}

static void
drop_worker (GTask *task, gpointer list, gpointer folder, GCancellable *cancellable)
{
  GError *error = NULL;

  if (dba_trust_set (folder, FALSE, &error))
    dba_settings_reload (get_settings (list), &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
drop_cb (GtkWidget *button)
{
  dba_task_run (get_list (button), drop_worker,
                g_strdup (g_object_get_data (G_OBJECT (button), "folder")), g_free, NULL,
                dba_ui_report_cb, NULL);
}

static void
review_cb (GtkWidget *button)
{
  dba_trust_dialog_present (button, get_settings (get_list (button)));
}

static void
append_row (GtkListBox *list, const char *folder, const char *subtitle, GtkWidget *button)
{
  g_autofree char *name = g_filename_display_name (folder);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  g_object_set (row, "title", name, "subtitle", subtitle, NULL);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  gtk_list_box_append (list, row);
}

static void
append_trusted (GtkListBox *list, const char *folder)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("list-remove-symbolic");

  dba_ui_set_label (button, _ ("Stop Trusting"));
  gtk_widget_add_css_class (button, "flat");
  g_object_set_data_full (G_OBJECT (button), "folder", g_strdup (folder), g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (drop_cb), NULL);
  append_row (list, folder, "", button);
}

static void
append_waiting (GtkListBox *list, const char *folder)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (_ ("_Review…"));

  g_signal_connect (button, "clicked", G_CALLBACK (review_cb), NULL);
  append_row (list, folder, _ ("Not trusted, so some of its settings are ignored"), button);
}

static void
list_worker (GTask *task, gpointer list, gpointer unused, GCancellable *cancellable)
{
  dba_task_return (task, dba_trust_list (), (GDestroyNotify) g_strfreev, NULL);
}

static void
listed_cb (GObject *object, GAsyncResult *result, gpointer unused)
{
  GtkListBox *list = GTK_LIST_BOX (object);
  g_auto (GStrv) folders = g_task_propagate_pointer (G_TASK (result), NULL);
  g_auto (GStrv) held_back = dba_settings_dup_held_back (get_settings (list));

  dba_widget_empty (list);

  if (held_back[0] != NULL)
    append_waiting (list, dba_settings_get_folder (get_settings (list)));
  for (char **folder = folders; *folder != NULL; folder++)
    append_trusted (list, *folder);
}

static void
refresh (GtkWidget *list)
{
  dba_task_run (list, list_worker, NULL, NULL, NULL, listed_cb, NULL);
}

GtkWidget *
dba_trusted_folders_new (DbaSettings *settings)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *empty = g_object_new (GTK_TYPE_LABEL, "label", _ ("No folder is trusted"),
                                   "height-request", 50, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  gtk_widget_add_css_class (empty, "dim-label");
  gtk_list_box_set_placeholder (GTK_LIST_BOX (list), empty);
  g_object_set_data_full (G_OBJECT (list), "settings", g_object_ref (settings), g_object_unref);
  g_signal_connect_object (settings, "changed", G_CALLBACK (refresh), list, G_CONNECT_SWAPPED);
  refresh (list);
  return list;
}
