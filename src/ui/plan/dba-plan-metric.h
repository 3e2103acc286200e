#pragma once

#include "db/dba-plan.h"

#include <gtk/gtk.h>

/* What a bar can measure of a node: its own time, cost or buffers, or the rows that it gives. */
typedef enum
{
  DBA_PLAN_METRIC_TIME,
  DBA_PLAN_METRIC_ROWS,
  DBA_PLAN_METRIC_COST,
  DBA_PLAN_METRIC_BUFFERS,
  DBA_PLAN_N_METRICS
} DbaPlanMetric;

const char *dba_plan_metric_get_title (DbaPlanMetric metric);

/* NAN where the plan does not say. For rows it is the best that is known. */
double dba_plan_metric_get_value (DbaPlanMetric metric, const DbaPlanNode *node);

/* What fills a bar: the plan's whole, or for rows the most. NAN if no node has a value. */
double dba_plan_metric_get_scale (DbaPlanMetric metric, const DbaPlan *plan);

/* With "~" before an estimate of rows and "≤" before a table's size. */
char *dba_plan_metric_format (DbaPlanMetric metric, const DbaPlanNode *node);

/* The colour of @node's bar, which is @fraction full. Rows are not work, so they never run hot; nor
 * does a step that was timed at under a millisecond, though it be all of its plan. */
GdkRGBA dba_plan_metric_get_color (DbaPlanMetric metric, const DbaPlanNode *node, double fraction,
                                   const GdkRGBA *accent);

extern const GdkRGBA dba_plan_warning_color;

/* A short line on what the node works on or by; may be empty. */
char *dba_plan_node_dup_caption (const DbaPlanNode *node);

/* Its title and figures, for a screen reader. */
char *dba_plan_node_describe (const DbaPlanNode *node);

/* For each of the plan's nodes, whether a finding is about it. */
gboolean *dba_plan_dup_flags (const DbaPlan *plan);
