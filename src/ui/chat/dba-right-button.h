#pragma once

#include "knowledge/dba-lesson.h"

#include <gtk/gtk.h>

/* Mark as Right: a toggle that is on while @example is saved for the database of the chat pane
 * that it is in. */
GtkWidget *dba_right_button_new (DbaLesson *example);
