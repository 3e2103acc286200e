#pragma once

#include "db/dba-plan.h"

/* A plan's figures for reading. Each gives empty text for NAN. */

/* Such as "0.042 ms", "725 ms" or "3.81 s". */
char *dba_plan_format_time (double ms);

/* Such as "1,204" or "1.25M". */
char *dba_plan_format_count (double count);

/* The same, with decimals for a small one. */
char *dba_plan_format_cost (double cost);

/* A fraction as a percentage, which is 0% or 100% only when it is exactly so. */
char *dba_plan_format_share (double share);

/* What a node works on, such as "orders o"; NULL for nothing. */
char *dba_plan_node_dup_target (const DbaPlanNode *node);
