#include "ui/shell/dba-connection-list.h"

#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-menus.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/connect/dba-connect-dialog.h"

#include <glib/gi18n.h>

struct _DbaConnectionList
{
  AdwBin parent_instance;

  GtkListBox *list;
  DbaCore *core;
  GPtrArray *open;     /* of DbaOpenDatabase */
  GPtrArray *profiles; /* of DbaProfile */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (DbaConnectionList, dba_connection_list, ADW_TYPE_BIN)

static const DbaProfile *
find_profile (DbaConnectionList *self, const char *name)
{
  for (guint i = 0; i < self->profiles->len; i++)
    {
      const DbaProfile *profile = self->profiles->pdata[i];

      if (g_str_equal (profile->name, name))
        return profile;
    }

  return NULL;
}

static gboolean
is_open (DbaConnectionList *self, const char *id)
{
  for (guint i = 0; i < self->open->len; i++)
    if (g_str_equal (dba_open_database_get_id (self->open->pdata[i]), id))
      return TRUE;

  return FALSE;
}

static void
close_popover (DbaConnectionList *self)
{
  GtkWidget *popover = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER);

  if (popover != NULL)
    gtk_popover_popdown (GTK_POPOVER (popover));
}

static GtkWidget *
new_menu_button (const char *title, const char *id, gboolean saved, gboolean open)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *label = g_strdup_printf (_ ("Actions for %s"), title);
  GtkWidget *button = NULL;

  if (saved)
    {
      dba_menu_add_item (menu, _ ("_Edit…"), "connection.edit", g_variant_new_string (id));
      dba_menu_add_item (menu, _ ("_Duplicate…"), "connection.duplicate",
                         g_variant_new_string (id));
    }
  if (open)
    dba_menu_add_item (menu, _ ("_Close"), "win.close-database", g_variant_new_string (id));
  if (saved)
    dba_menu_add_item (menu, _ ("_Remove…"), "connection.remove", g_variant_new_string (id));

  button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "menu-model",
                         menu, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  dba_ui_set_label (button, label);

  return button;
}

static void
add_row (DbaConnectionList *self, const char *title, const char *id, const DbaProfile *profile)
{
  gboolean open = is_open (self, id);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title-lines", 1, "subtitle-lines", 1,
                                    "activatable", TRUE, NULL);
  GtkWidget *icon = gtk_image_new_from_icon_name ("dba-database-symbolic");

  dba_action_row_set_text (row, title, profile != NULL ? profile->url : id);
  if (profile != NULL && profile->color != NULL)
    gtk_widget_set_css_classes (icon, (const char *[]){ "connection-mark", profile->color, NULL });
  adw_action_row_add_prefix (row, icon);

  if (open)
    adw_action_row_add_suffix (
        row, g_object_new (GTK_TYPE_LABEL, "label", C_ ("database", "Open"), "css-classes",
                           (const char *[]){ "caption", "accent", NULL }, NULL));
  adw_action_row_add_suffix (row, new_menu_button (title, id, profile != NULL, open));

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.switch-database");
  gtk_list_box_append (self->list, GTK_WIDGET (row));
}

static void
fill (DbaConnectionList *self)
{
  dba_widget_empty (self->list);

  for (guint i = 0; i < self->open->len; i++)
    {
      DbaOpenDatabase *database = self->open->pdata[i];
      const char *id = dba_open_database_get_id (database);

      add_row (self, dba_guard_get_name (database->guard), id, find_profile (self, id));
    }
  for (guint i = 0; i < self->profiles->len; i++)
    {
      const DbaProfile *profile = self->profiles->pdata[i];

      if (!is_open (self, profile->name))
        add_row (self, profile->name, profile->name, profile);
    }

  gtk_widget_set_visible (GTK_WIDGET (self), self->open->len + self->profiles->len > 0);
}

static void
list_worker (GTask *task, gpointer source, gpointer core, GCancellable *cancellable)
{
  GError *error = NULL;
  GPtrArray *profiles = dba_core_list_profiles (core, &error);

  dba_task_return (task, profiles, (GDestroyNotify) g_ptr_array_unref, error);
}

static void
listed_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaConnectionList *self = DBA_CONNECTION_LIST (source);
  g_autoptr (GError) error = NULL;
  GPtrArray *profiles = g_task_propagate_pointer (G_TASK (result), &error);

  if (profiles == NULL)
    {
      dba_ui_report (GTK_WIDGET (self), error);
      return;
    }

  g_ptr_array_unref (self->profiles);
  self->profiles = profiles;
  fill (self);
}

void
dba_connection_list_reload (DbaConnectionList *self)
{
  dba_cancel_and_renew (&self->cancellable);

  fill (self);
  dba_task_run (self, list_worker, g_object_ref (self->core), g_object_unref, self->cancellable,
                listed_cb, NULL);
}

static void
edit_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  DbaConnectionList *self = DBA_CONNECTION_LIST (widget);
  const DbaProfile *profile = find_profile (self, g_variant_get_string (name, NULL));

  close_popover (self);
  if (profile != NULL)
    dba_connect_dialog_present (GTK_WIDGET (gtk_widget_get_root (widget)), self->core, profile,
                                g_str_has_suffix (action, "duplicate"));
}

static void
remove_worker (GTask *task, gpointer source, gpointer name, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_core_remove_profile (DBA_CONNECTION_LIST (source)->core, name, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
remove_confirmed_cb (GtkWidget *widget, gpointer name)
{
  gtk_widget_activate_action (widget, "win.close-database", "s", name);
  dba_task_run (widget, remove_worker, g_strdup (name), g_free, NULL, dba_ui_report_cb, NULL);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  g_autofree char *heading =
      g_strdup_printf (_ ("Remove “%s”?"), g_variant_get_string (name, NULL));

  close_popover (DBA_CONNECTION_LIST (widget));
  dba_ui_confirm (widget, heading,
                  _ ("Its address, password and safety settings are forgotten. The database itself "
                     "is not changed."),
                  _ ("_Remove"), remove_confirmed_cb, g_variant_dup_string (name, NULL), g_free);
}

static void
dba_connection_list_dispose (GObject *object)
{
  DbaConnectionList *self = DBA_CONNECTION_LIST (object);

  g_cancellable_cancel (self->cancellable);

  G_OBJECT_CLASS (dba_connection_list_parent_class)->dispose (object);
}

static void
dba_connection_list_finalize (GObject *object)
{
  DbaConnectionList *self = DBA_CONNECTION_LIST (object);

  g_clear_object (&self->cancellable);
  g_clear_object (&self->core);
  g_clear_pointer (&self->open, g_ptr_array_unref);
  g_ptr_array_unref (self->profiles);

  G_OBJECT_CLASS (dba_connection_list_parent_class)->finalize (object);
}

static void
dba_connection_list_class_init (DbaConnectionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_connection_list_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_connection_list_finalize;
  gtk_widget_class_install_action (widget_class, "connection.edit", "s", edit_cb);
  gtk_widget_class_install_action (widget_class, "connection.duplicate", "s", edit_cb);
  gtk_widget_class_install_action (widget_class, "connection.remove", "s", remove_cb);
}

static void
dba_connection_list_init (DbaConnectionList *self)
{
  self->profiles = g_ptr_array_new ();
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Databases"), -1);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
}

void
dba_connection_list_set_up (DbaConnectionList *self, DbaCore *core, GPtrArray *open,
                            const char *style)
{
  self->core = g_object_ref (core);
  self->open = g_ptr_array_ref (open);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), style);
  g_signal_connect_object (core, "profiles-changed", G_CALLBACK (dba_connection_list_reload), self,
                           G_CONNECT_SWAPPED);
}
