#include "ui/common/dba-toolkit.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static GObjectGetPropertyFunc get_tag_property;

/* The first time that a file's type is described, as the file chooser does, GIO replaces its MIME
 * folders without holding their lock. It then unloads the database within five seconds, even under
 * a worker thread that is in the midst of a guess. Asking for the folders first settles them. */
static void
settle_mime_folders (void)
{
  g_content_type_get_mime_dirs ();
}

/* In libadwaita 1.2, Tab enters a bin by having it grab the focus, and Shift+Tab ends the same way.
 * A pane that hands the focus to its main field would be skipped as far as that field, and never
 * left backwards. A box goes through its children. */
static void
let_focus_through_bins (void)
{
  GtkWidgetClass *bin_class = g_type_class_ref (ADW_TYPE_BIN);
  GtkWidgetClass *box_class = g_type_class_ref (GTK_TYPE_BOX);

  bin_class->focus = box_class->focus;
}

static void
get_tag_property_without_color (GObject *tag, guint id, GValue *value, GParamSpec *property)
{
  if (g_str_equal (property->name, "foreground-set"))
    g_value_set_boolean (value, FALSE);
  else
    get_tag_property (tag, id, value, property);
}

/* Asked by a screen reader for the attributes of text whose tag has "foreground-set", GTK 4.8 reads
 * a property that cannot be read, and follows the pointer that it did not get. Drawing does not go
 * through the property, so denying it costs only the colour's being announced. */
static void
hide_text_colors (void)
{
  GObjectClass *tag_class = g_type_class_ref (GTK_TYPE_TEXT_TAG);

  get_tag_property = tag_class->get_property;
  tag_class->get_property = get_tag_property_without_color;
}

/* Half a second after the pointer moves, GTK 4.8 looks for a tooltip on the same surface, though a
 * popover may have lost it by then. Its timer goes with the display's tooltip, which GTK makes
 * anew when the pointer next moves. */
static gboolean
unrealize_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);

  if (GTK_IS_POPOVER (widget))
    g_object_set_data (G_OBJECT (gtk_widget_get_display (widget)), "gdk-display-current-tooltip",
                       NULL);

  return TRUE;
}

static void
set_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
tooltip_changed_cb (GtkWidget *button)
{
  set_name (button, gtk_widget_get_tooltip_text (button));
}

static void
name_after_tooltip (GtkWidget *button)
{
  g_signal_handlers_disconnect_by_func (button, tooltip_changed_cb, NULL);
  g_signal_connect (button, "notify::tooltip-text", G_CALLBACK (tooltip_changed_cb), NULL);
  tooltip_changed_cb (button);
}

static void
name_button (GtkWidget *button)
{
  GtkWidget *parent = gtk_widget_get_parent (button);
  GtkWidget *split = gtk_widget_get_ancestor (button, ADW_TYPE_SPLIT_BUTTON);

  if (GTK_IS_DROP_DOWN (parent))
    gtk_accessible_update_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                    parent, NULL, -1);
  else if (split != NULL && (GTK_IS_MENU_BUTTON (button) || GTK_IS_TOGGLE_BUTTON (button)))
    set_name (button, adw_split_button_get_dropdown_tooltip (ADW_SPLIT_BUTTON (split)));
  else if (gtk_widget_get_tooltip_text (button) != NULL
           && (gtk_widget_get_ancestor (button, ADW_TYPE_TAB_BAR) != NULL
               || gtk_widget_get_ancestor (button, ADW_TYPE_PASSWORD_ENTRY_ROW) != NULL))
    name_after_tooltip (button);
}

/* What takes the focus in a tab bar is a nameless wrapper round the tab. */
static void
name_tab_wrapper (GtkWidget *tab)
{
  GtkWidget *wrapper = gtk_widget_get_parent (tab);

  if (gtk_widget_get_focusable (wrapper))
    gtk_accessible_update_relation (GTK_ACCESSIBLE (wrapper), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                    tab, NULL, -1);
  name_after_tooltip (tab);
}

/* GTK 4.8 and libadwaita 1.2 leave some controls within their own widgets without a name. */
static gboolean
map_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer unused)
{
  GtkWidget *widget = g_value_get_object (values);

  if (GTK_IS_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget))
    name_button (widget);
  else if (GTK_IS_SWITCH (widget) && gtk_widget_get_ancestor (widget, ADW_TYPE_EXPANDER_ROW))
    set_name (widget, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (
                          gtk_widget_get_ancestor (widget, ADW_TYPE_PREFERENCES_ROW))));
  else if (GTK_IS_SEARCH_ENTRY (widget) && gtk_widget_get_ancestor (widget, GTK_TYPE_DROP_DOWN))
    set_name (widget, _ ("Search"));
  else if (g_str_equal (G_OBJECT_TYPE_NAME (widget), "AdwTab") && adw_get_minor_version () < 4)
    name_tab_wrapper (widget);

  return TRUE;
}

static void
watch_widgets (const char *signal, GSignalEmissionHook hook)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup (signal, GTK_TYPE_WIDGET), 0, hook, NULL, NULL);
}

void
dba_toolkit_mend (void)
{
  settle_mime_folders ();
  let_focus_through_bins ();
  watch_widgets ("map", map_cb);

  /* The first release that our tests have shown to be free of these. */
  if (gtk_get_minor_version () < 22)
    {
      hide_text_colors ();
      watch_widgets ("unrealize", unrealize_cb);
    }
}
