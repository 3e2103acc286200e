#pragma once

#include "db/dba-catalog.h"
#include "db/dba-plan.h"

/* For planners. Nodes are made in any order and joined into one tree, and the plan is then
 * finished. */

DbaPlan *dba_plan_new (const char *engine);

/* Lends a node that has no parent and no figures. */
DbaPlanNode *dba_plan_add_node (DbaPlan *self, DbaPlanKind kind, const char *operation);
void dba_plan_node_adopt (DbaPlanNode *parent, DbaPlanNode *child);

void dba_plan_add_detail (GArray *details, const char *name, const char *value);

/* A detail for each member, with nested ones as "Outer › Inner", but none for those in @skipped,
 * which ends in NULL. */
void dba_plan_add_details (GArray *details, JsonObject *object, const char *const *skipped);

/* A number, or text that is one. Anything else, and what no count can be, is NAN. */
double dba_plan_read_figure (JsonObject *object, const char *name);

/* Puts the nodes in order, and refuses a plan that is past the limits. */
gboolean dba_plan_arrange (DbaPlan *self, GError **error);

/* For an arranged plan whose figures include their children's: works out each node's own, by the
 * offsets of two members of a node. One without a total passes its children's on. */
void dba_plan_share_out (DbaPlan *self, gsize total_offset, gsize own_offset);

/* The same with times, for an engine whose every step runs once. */
void dba_plan_share_time (DbaPlan *self);

/* For an arranged plan with its statement: finds the table behind each alias, and its size.
 * @catalog may be NULL. */
void dba_plan_name_tables (DbaPlan *plan, const DbaDialect *dialect, DbaCatalog *catalog);

/* Finishes an arranged plan with each node's share, and the findings. */
void dba_plan_review (DbaPlan *plan);

static inline double
dba_plan_or_zero (double figure)
{
  return isnan (figure) ? 0 : figure;
}
