#include "ui/chat/dba-chat-entry.h"

#include "ui/chat/dba-chat-widgets.h"
#include "ui/common/dba-menus.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"
#include "ui/common/dba-wording.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (DbaChatEntry, dba_chat_entry, G_TYPE_OBJECT)

static void
dba_chat_entry_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, DBA_CHAT_ENTRY (object)->current);
}

static void
dba_chat_entry_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  DBA_CHAT_ENTRY (object)->current = g_value_get_boolean (value);
}

static void
dba_chat_entry_finalize (GObject *object)
{
  DbaChatEntry *self = DBA_CHAT_ENTRY (object);

  g_free (self->id);
  g_free (self->title);
  g_free (self->subtitle);

  G_OBJECT_CLASS (dba_chat_entry_parent_class)->finalize (object);
}

static void
dba_chat_entry_class_init (DbaChatEntryClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = dba_chat_entry_finalize;
  object_class->get_property = dba_chat_entry_get_property;
  object_class->set_property = dba_chat_entry_set_property;
  g_object_class_install_property (
      object_class, 1, g_param_spec_boolean ("current", NULL, NULL, FALSE, G_PARAM_READWRITE));
}

static void
dba_chat_entry_init (DbaChatEntry *self)
{
}

/* A saved name stays. Of an address, the last part says most: the file's or the database's name. */
static char *
name_database (const char *id)
{
  g_autofree char *path = NULL;

  if (strstr (id, "://") == NULL
      || !g_uri_split (id, G_URI_FLAGS_NONE, NULL, NULL, NULL, NULL, &path, NULL, NULL, NULL))
    return g_utf8_make_valid (id, -1);

  return g_utf8_make_valid (strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path, -1);
}

DbaChatEntry *
dba_chat_entry_new (const DbaConversationInfo *info, GDateTime *now)
{
  DbaChatEntry *self = g_object_new (DBA_TYPE_CHAT_ENTRY, NULL);
  g_autofree char *time = dba_wording_time (info->time, now);
  g_autofree char *name = name_database (info->database ?: "");

  self->id = g_strdup (info->id);
  self->title = g_utf8_make_valid (info->title ?: "", -1);
  self->subtitle = g_strjoin (" · ", time, *name != '\0' ? name : NULL, NULL);

  return self;
}

/* A popover for every row would make the list slow to scroll, so each is made when it is wanted. */
static void
create_menu_cb (GtkMenuButton *button, gpointer id)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) last = g_menu_new ();

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  dba_menu_add_item (menu, _ ("_Rename…"), "conversation.rename", g_variant_new_string (id));
  dba_menu_add_item (menu, _ ("_Export as Markdown…"), "conversation.export",
                     g_variant_new_string (id));
  dba_menu_add_item (last, _ ("_Delete…"), "conversation.delete", g_variant_new_string (id));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (last));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
current_changed_cb (GtkWidget *row, GParamSpec *unused, DbaChatEntry *entry)
{
  dba_widget_set_class (row, "current", entry->current);
}

static GtkWidget *
new_menu_button (DbaChatEntry *entry)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  /* The focus goes to the toggle inside it, so that is what a screen reader must find named. */
  dba_ui_set_label (gtk_widget_get_first_child (button), _ ("Conversation Menu"));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_menu_cb,
                                         g_strdup (entry->id), g_free);

  return button;
}

static GtkWidget *
build_row (gpointer item)
{
  DbaChatEntry *entry = item;
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 0, "conversation");
  GtkWidget *lines = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 1, "");
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", lines, "hexpand", TRUE, "has-frame", FALSE, NULL);
  GtkWidget *menu_button = new_menu_button (entry);
  GtkGesture *secondary = gtk_gesture_click_new ();

  dba_chat_box_add (lines, dba_chat_line_new (entry->title, ""));
  dba_chat_box_add (lines, dba_chat_line_new (entry->subtitle, "caption dim-label"));
  dba_ui_set_label (button, entry->title);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", entry->id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.open-conversation");
  dba_chat_box_add (row, button);
  dba_chat_box_add (row, menu_button);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (secondary), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (secondary, "pressed", G_CALLBACK (gtk_menu_button_popup), menu_button);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (secondary));

  g_signal_connect_object (entry, "notify::current", G_CALLBACK (current_changed_cb), row,
                           G_CONNECT_SWAPPED);
  current_changed_cb (row, NULL, entry);

  return row;
}

static int
guess_height (gpointer item)
{
  return 52;
}

const DbaRowFactory dba_chat_entry_factory = { build_row, guess_height };
