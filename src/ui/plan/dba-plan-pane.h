#pragma once

#include "ui/plan/dba-plan-graph.h"

#include <adwaita.h>

/* One plan as its "graph", "table" or "raw" text, which share a selection. "chosen" (int id, or -1)
 * is emitted when the person changes that. */
#define DBA_TYPE_PLAN_PANE (dba_plan_pane_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanPane, dba_plan_pane, DBA, PLAN_PANE, AdwBin)

/* With a @title, it has a heading that sums the plan up. */
void dba_plan_pane_set_plan (DbaPlanPane *self, DbaPlan *plan, const char *title);
void dba_plan_pane_set_mode (DbaPlanPane *self, const char *mode);
void dba_plan_pane_set_metric (DbaPlanPane *self, DbaPlanMetric metric);
void dba_plan_pane_select (DbaPlanPane *self, int id);
const DbaPlanScene *dba_plan_pane_get_scene (DbaPlanPane *self);

/* The plan's time or else its cost, such as "725 ms"; and the rest of what sums it up. */
char *dba_plan_dup_headline (const DbaPlan *plan);
char *dba_plan_dup_summary (const DbaPlan *plan);
