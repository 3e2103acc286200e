#pragma once

#include <gtk/gtk.h>

/* Selectable code in the theme's colours. @language is a Markdown fence's, and may be empty. */
GtkWidget *dba_code_label_new (const char *code, const char *language);

/* Loads what colours SQL, in two steps before the next frame. Left to the first listing, that would
 * take most of its frame. */
void dba_code_view_prepare (void);

/* The bar above a listing: its language, Copy and, for SQL, Open in Editor. */
GtkWidget *dba_code_header_new (const char *code, const char *language);

/* A flat button that copies @text, and shows for a moment that it did. */
GtkWidget *dba_copy_button_new (const char *label, const char *text);

/* A flat button for a detailed action with one parameter. */
GtkWidget *dba_action_button_new (const char *icon, const char *label, const char *action,
                                  GVariant *target);
GtkWidget *dba_open_sql_button_new (const char *sql);
