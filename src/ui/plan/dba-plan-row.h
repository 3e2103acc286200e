#pragma once

#include "ui/plan/dba-plan-metric.h"

/* What the rows of one table share. Reference-counted with g_rc_box_acquire(). */
typedef struct
{
  DbaPlan *plan;
  double scales[DBA_PLAN_N_METRICS];
  DbaPlanMetric first; /* keeps its column when there is no room for all */
  guint depth;         /* of the deepest node */
  gboolean *flags;     /* for each node */
  gboolean *folded;
} DbaPlanSheet;

DbaPlanSheet *dba_plan_sheet_new (DbaPlan *plan);
void dba_plan_sheet_release (DbaPlanSheet *self);

/* One line of a plan's table, drawn whole, so that a long table is quick to show. Without a node it
 * is the heading. */
#define DBA_TYPE_PLAN_ROW (dba_plan_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanRow, dba_plan_row, DBA, PLAN_ROW, GtkWidget)

GtkWidget *dba_plan_row_new (DbaPlanSheet *sheet);

/* -1 is no node. */
void dba_plan_row_set_node (DbaPlanRow *self, int id);

/* The node that a click there folds or unfolds, or -1. */
int dba_plan_row_pick_arrow (DbaPlanRow *self, double x);
