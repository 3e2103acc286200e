#include "ui/preferences/dba-folder-row.h"

#include "ui/common/dba-ui.h"
#include "ui/preferences/dba-setting-queue.h"
#include "ui/preferences/dba-setting-row.h"

#include <glib/gi18n.h>

#define DBA_TYPE_FOLDER_ROW (dba_folder_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaFolderRow, dba_folder_row, DBA, FOLDER_ROW, AdwActionRow)

struct _DbaFolderRow
{
  AdwActionRow parent_instance;

  DbaCore *core;
  const char *key;
  char *(*dup_folder) (DbaCore *core);
  GtkWidget *reset_button;
};

G_DEFINE_FINAL_TYPE (DbaFolderRow, dba_folder_row, ADW_TYPE_ACTION_ROW)

static void
update (DbaFolderRow *self)
{
  DbaSettings *settings = dba_core_get_settings (self->core);
  DbaSource source = dba_settings_get_source (settings, self->key);
  g_autofree char *origin = dba_setting_row_describe_source (settings, self->key);
  g_autofree char *folder = self->dup_folder (self->core);
  g_autofree char *name = g_filename_display_name (folder);
  g_autofree char *markup = origin != NULL ? g_markup_printf_escaped ("%s\n<b>%s</b>", name, origin)
                                           : g_markup_escape_text (name, -1);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), markup);
  gtk_widget_set_visible (self->reset_button,
                          source == DBA_SOURCE_USER_FILE || source == DBA_SOURCE_SAVED);
}

static void
save (GtkWidget *widget, const char *folder)
{
  DbaFolderRow *self = DBA_FOLDER_ROW (widget);

  dba_setting_queue_save (widget, dba_core_get_settings (self->core), self->key, folder);
}

static void
chosen_cb (GtkWidget *widget, GFile *folder)
{
  if (g_file_peek_path (folder) != NULL)
    save (widget, g_file_peek_path (folder));
  else
    dba_ui_toast (widget, _ ("Choose a folder on this computer"));
}

static void
choose_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  dba_ui_choose_folder (widget, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (widget)),
                        _ ("_Select"), chosen_cb);
}

static void
reset_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  save (widget, NULL);
}

static void
dba_folder_row_finalize (GObject *object)
{
  g_clear_object (&DBA_FOLDER_ROW (object)->core);

  G_OBJECT_CLASS (dba_folder_row_parent_class)->finalize (object);
}

static void
dba_folder_row_class_init (DbaFolderRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_folder_row_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "folder.choose", NULL, choose_cb);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "folder.reset", NULL, reset_cb);
}

static void
dba_folder_row_init (DbaFolderRow *self)
{
}

/* @format has a %s for the row's title. */
static GtkWidget *
add_button (DbaFolderRow *self, const char *icon, const char *format, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "action-name", action,
                                    "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
  g_autofree char *label =
      g_strdup_printf (format, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (self)));

  dba_ui_set_label (button, label);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), button);
  return button;
}

GtkWidget *
dba_folder_row_new (DbaCore *core, const char *title, const char *key,
                    char *(*dup_folder) (DbaCore *core))
{
  DbaFolderRow *self = g_object_new (DBA_TYPE_FOLDER_ROW, "title", title, NULL);

  self->core = g_object_ref (core);
  self->key = key;
  self->dup_folder = dup_folder;
  self->reset_button = add_button (self, "edit-undo-symbolic", _ ("Reset “%s”"), "folder.reset");
  add_button (self, "folder-open-symbolic", _ ("Choose “%s”"), "folder.choose");
  g_object_set (self, "activatable", TRUE, "action-name", "folder.choose", NULL);

  g_signal_connect_object (dba_core_get_settings (core), "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
