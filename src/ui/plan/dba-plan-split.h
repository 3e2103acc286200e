#pragma once

#include <gtk/gtk.h>

typedef enum
{
  DBA_PLAN_SPLIT_HALVES,
  DBA_PLAN_SPLIT_PANEL,         /* the second child is a panel beside a plan */
  DBA_PLAN_SPLIT_PANEL_FOR_TWO, /* the same beside two, which need more width first */
} DbaPlanSplit;

/* Lays a box's two children out side by side, or where it is narrow one above the other, with a
 * pixel between them. */
void dba_plan_split_manage (GtkWidget *box, DbaPlanSplit split);
