#include "ui/chat/dba-route-button.h"

#include "agent/dba-route.h"
#include "ui/chat/dba-chat-widgets.h"

#include <glib/gi18n.h>

static void
create_menu (GtkMenuButton *button, gpointer data)
{
  DbaChatItem *item = data;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) roles = g_menu_new ();

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  for (const DbaRole *role = dba_roles_get_all (); role->id != NULL; role++)
    {
      g_autoptr (GMenuItem) entry = g_menu_item_new (_ (role->title), NULL);

      g_menu_item_set_action_and_target (entry, "chat.answer-as", "(us)", item->index, role->id);
      g_menu_append_item (roles, entry);
    }

  g_menu_append_section (menu, _ ("Answer Again For"), G_MENU_MODEL (roles));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkWidget *
new_words (const char *text, const char *style)
{
  GtkWidget *label = dba_chat_line_new (text, style);

  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "ellipsize",
                PANGO_ELLIPSIZE_NONE, "yalign", 0.0, NULL);
  return label;
}

GtkWidget *
dba_route_button_new (DbaChatItem *item)
{
  const DbaRoute *route = item->step->route;
  /* A role that was set, in the composer or for a CSV file, needs no reason. */
  g_autofree char *reason =
      route->role_source != DBA_ROLE_EXPLICIT ? dba_route_dup_reason (route) : NULL;
  g_autofree char *title = g_strjoin (
      " · ", _ (route->role->title), route->format != NULL ? _ (route->format->title) : NULL, NULL);
  g_autofree char *whole = g_strjoin ("\n", title, reason, NULL);
  GtkWidget *line = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 6, "dim-label");
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", line, "has-frame", FALSE, "focus-on-click",
                    FALSE, "halign", GTK_ALIGN_END, "tooltip-text", whole, NULL);

  dba_chat_box_add (line, new_words (title, "caption-heading"));
  if (reason != NULL)
    dba_chat_box_add (line, new_words (reason, "caption"));
  gtk_widget_add_css_class (button, "route");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Answer for Another Role"),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, whole, -1);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_menu, g_object_ref (item),
                                         g_object_unref);

  return button;
}
