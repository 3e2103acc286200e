#pragma once

#include "ui/plan/dba-plan-metric.h"

#include <adwaita.h>

/* A plan as a tree of rows with bars. "chosen" (int id) is emitted when the person selects one. */
#define DBA_TYPE_PLAN_TABLE (dba_plan_table_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanTable, dba_plan_table, DBA, PLAN_TABLE, AdwBin)

GtkWidget *dba_plan_table_new (DbaPlan *plan);

/* Which column stays when there is no room for all. */
void dba_plan_table_set_metric (DbaPlanTable *self, DbaPlanMetric metric);

/* Selects a node, or with -1 none, and unfolds and scrolls to it. */
void dba_plan_table_select (DbaPlanTable *self, int id);
