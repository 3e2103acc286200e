#include "ui/chat/dba-source-list.h"

#include "base/dba-json.h"
#include "ui/chat/dba-chat-widgets.h"

#include <glib/gi18n.h>

static GtkWidget *
new_passage (JsonObject *source)
{
  g_autofree char *place =
      g_strdup_printf (_ ("%s, line %d"), dba_json_get_string (source, "file") ?: "",
                       (int) dba_json_get_int (source, "line", 1));
  GtkWidget *text =
      g_object_new (GTK_TYPE_LABEL, "label", dba_json_get_string (source, "text") ?: "", "xalign",
                    0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 40,
                    "max-width-chars", 56, "selectable", TRUE, "focusable", FALSE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  gtk_widget_add_css_class (box, "passage");
  gtk_box_append (GTK_BOX (box), dba_chat_line_new (place, "caption dim-label"));
  gtk_box_append (GTK_BOX (box), text);

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                       GTK_POLICY_NEVER, "propagate-natural-width", TRUE,
                       "propagate-natural-height", TRUE, "max-content-height", 360, NULL);
}

static void
open_cb (GtkMenuButton *button, gpointer source)
{
  if (gtk_menu_button_get_popover (button) == NULL)
    gtk_menu_button_set_popover (
        button, g_object_new (GTK_TYPE_POPOVER, "child", new_passage (source), NULL));
}

static GtkWidget *
new_line (JsonObject *source)
{
  const char *heading = dba_json_get_string (source, "heading") ?: "";
  g_autofree char *title = g_strconcat (dba_json_get_string (source, "file") ?: "",
                                        *heading != '\0' ? " · " : "", heading, NULL);
  GtkWidget *label = dba_chat_line_new (title, "caption");
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", content, "has-frame", FALSE,
                                    "halign", GTK_ALIGN_START, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_MIDDLE);
  gtk_box_append (GTK_BOX (content),
                  g_object_new (GTK_TYPE_IMAGE, "icon-name", "text-x-generic-symbolic",
                                "pixel-size", 12, NULL));
  gtk_box_append (GTK_BOX (content), label);
  gtk_widget_add_css_class (button, "source");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), open_cb,
                                         json_object_ref (source),
                                         (GDestroyNotify) json_object_unref);

  return button;
}

void
dba_source_list_append (GtkBox *box, JsonObject *data)
{
  JsonArray *sources = dba_json_get_array (data, "sources");

  for (guint i = 0; i < dba_json_array_get_length (sources); i++)
    if (dba_json_array_get_object (sources, i) != NULL)
      gtk_box_append (box, new_line (dba_json_array_get_object (sources, i)));
}
