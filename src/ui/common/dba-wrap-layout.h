#pragma once

#include <gtk/gtk.h>

/* Puts children in a row, and moves whole those that do not fit to a further line. Only one that is
 * wider than a whole line is squeezed. A child that expands takes the rest of its line, so it
 * should be the last. Gaps come from the children's padding. */
GtkLayoutManager *dba_wrap_layout_new (void);
