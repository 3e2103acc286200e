#pragma once

#include "ui/plan/dba-plan-scene.h"

/* A plan's graph, to pan and zoom by pointer or keyboard. "chosen" (int id, or -1) is emitted when
 * the person selects a node. */
#define DBA_TYPE_PLAN_GRAPH (dba_plan_graph_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanGraph, dba_plan_graph, DBA, PLAN_GRAPH, GtkWidget)

void dba_plan_graph_set_plan (DbaPlanGraph *self, DbaPlan *plan);
void dba_plan_graph_set_metric (DbaPlanGraph *self, DbaPlanMetric metric);
const DbaPlanScene *dba_plan_graph_get_scene (DbaPlanGraph *self);

/* Selects a node, or with -1 none, and brings it into view at a size that can be read. */
void dba_plan_graph_select (DbaPlanGraph *self, int id);

/* In for 1, out for -1, and to fit for 0. */
void dba_plan_graph_zoom (DbaPlanGraph *self, int direction);
