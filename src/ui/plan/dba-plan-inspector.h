#pragma once

#include "db/dba-plan.h"

#include <adwaita.h>

/* What is said beside a plan: its findings, the selected step, and the statement. "chosen"
 * (guint side, int id) is emitted when the person follows a finding to its node. */
#define DBA_TYPE_PLAN_INSPECTOR (dba_plan_inspector_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanInspector, dba_plan_inspector, DBA, PLAN_INSPECTOR, AdwBin)

/* Of two plans and their titles, the first may be NULL. */
void dba_plan_inspector_set_plans (DbaPlanInspector *self, DbaPlan *const *plans,
                                   const char *const *titles);

/* @node may be NULL. With @raise, its page comes to the front. */
void dba_plan_inspector_show_node (DbaPlanInspector *self, const DbaPlan *plan,
                                   const DbaPlanNode *node, gboolean raise);
