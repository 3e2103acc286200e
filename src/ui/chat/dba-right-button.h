#pragma once

#include "knowledge/dba-lesson.h"

#include <gtk/gtk.h>

/* Mark as Right: a toggle that is on while @example is saved for the database of the chat pane
 * that it is in. @index is the answer's step. After the conversation's first question, it asks
 * under which question to save, and is on while any has that query. */
GtkWidget *dba_right_button_new (DbaLesson *example, guint index);
