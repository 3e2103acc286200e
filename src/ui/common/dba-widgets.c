#include "ui/common/dba-widgets.h"

void
dba_widget_empty (gpointer container)
{
  gpointer child = NULL;

  if (GTK_IS_LIST_BOX (container))
    while ((child = gtk_list_box_get_row_at_index (container, 0)) != NULL)
      gtk_list_box_remove (container, child);
  else
    while ((child = gtk_widget_get_first_child (container)) != NULL)
      gtk_box_remove (container, child);
}

void
dba_widget_set_class (gpointer widget, const char *css_class, gboolean is_set)
{
  (is_set ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, css_class);
}

void
dba_entry_clear (GtkEditable *entry)
{
  gtk_editable_set_text (entry, "");
}

char *
dba_markup_from_text (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);

  return g_markup_escape_text (valid, -1);
}

void
dba_label_show_text (GtkLabel *label, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);

  gtk_label_set_text (label, valid);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

void
dba_action_row_set_text (gpointer row, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = dba_markup_from_text (title);
  g_autofree char *subtitle_markup = dba_markup_from_text (subtitle);

  if (title != NULL)
    adw_preferences_row_set_title (row, title_markup);
  adw_action_row_set_subtitle (row, subtitle_markup);
}

static void
setup_choice_cb (GtkListItemFactory *factory, GtkListItem *item, const int *widths)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                               PANGO_ELLIPSIZE_MIDDLE, "width-chars", widths[0],
                                               "max-width-chars", widths[1], NULL));
}

static void
bind_choice_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

void
dba_drop_down_ellipsize (GtkDropDown *drop_down, int min_width, int max_width)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  int *widths = g_memdup2 ((int[]){ min_width, max_width }, 2 * sizeof (int));

  g_object_set_data_full (G_OBJECT (factory), "widths", widths, g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (setup_choice_cb), widths);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_choice_cb), NULL);
  gtk_drop_down_set_factory (drop_down, factory);
  g_object_unref (factory);
}
