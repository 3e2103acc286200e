#pragma once

#include <gtk/gtk.h>

/* Lends the new section, which @menu keeps. @label may be NULL. */
GMenu *dba_menu_add_section (GMenu *menu, const char *label);

/* Takes a floating @target, which may be NULL. */
void dba_menu_add_item (GMenu *menu, const char *label, const char *action, GVariant *target);

/* A label in which an underscore stays one, and marks no mnemonic. */
char *dba_menu_label_from_text (const char *text);

/* The popover is made only when it is first wanted, which keeps a window or a list quick to show.
 */
void dba_menu_button_defer_model (GtkMenuButton *button, GMenuModel *model);
