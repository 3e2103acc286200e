#pragma once

#include <adwaita.h>

/* What the parts of the Knowledge page share. Text is never markup. */

/* The start of @text, on at most @n_lines lines. @classes are style classes with spaces between. */
GtkWidget *dba_knowledge_label_new (const char *text, int n_lines, const char *classes);

/* A row of a boxed list with a column of labels, which it lends, and room for buttons after it. */
GtkWidget *dba_knowledge_row_new (const char *name, GtkBox **labels);

/* Appends a flat button to such a row. It takes a floating @target, which may be NULL. */
void dba_knowledge_row_add_button (GtkWidget *row, const char *icon, const char *label,
                                   const char *action, GVariant *target);

/* Blocks, on another thread. */
typedef gboolean (*DbaUndoFunc) (gpointer data, GError **error);

/* A toast above @widget with an Undo button. Takes @data. */
void dba_knowledge_offer_undo (GtkWidget *widget, const char *text, DbaUndoFunc func, gpointer data,
                               GDestroyNotify free_data);
