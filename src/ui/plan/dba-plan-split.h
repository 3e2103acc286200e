#pragma once

#include <gtk/gtk.h>

/* Lays a box's two children out side by side, or where it is narrow one above the other, with a
 * pixel between them. The second is as large as the first, or with @aside a panel beside it. */
void dba_plan_split_manage (GtkWidget *box, gboolean aside);
