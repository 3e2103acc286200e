#pragma once

#include <adwaita.h>

/* Small things that GTK 4.8 and libadwaita 1.2 have no single call for. */

/* Removes the children of a GtkBox, or the rows of a GtkListBox. */
void dba_widget_empty (gpointer container);

void dba_widget_set_class (gpointer widget, const char *css_class, gboolean is_set);

/* A template's callback for "stop-search". */
void dba_entry_clear (GtkEditable *entry);

/* Text for what would read it as markup. It may be NULL, and need not be UTF-8. */
char *dba_markup_from_text (const char *text);

/* These take such text. A label is hidden for NULL, and a row keeps its title. */
void dba_label_show_text (GtkLabel *label, const char *text);
void dba_action_row_set_text (gpointer row, const char *title, const char *subtitle);

/* For a drop-down of strings, whose stock label cannot shrink: one long name would widen the
 * window. The widths are in characters, and the least may be -1. */
void dba_drop_down_ellipsize (GtkDropDown *drop_down, int min_width, int max_width);
