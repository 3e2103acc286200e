#pragma once

#include "ui/plan/dba-plan-view.h"

/* Puts a section at the top of the view's menu. */
void dba_plan_view_add_menu (DbaPlanView *self, GMenuModel *section);
