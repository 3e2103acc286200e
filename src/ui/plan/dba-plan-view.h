#pragma once

#include "db/dba-plan.h"

#include <adwaita.h>

/* Shows a plan as a graph, a table and raw text, with its findings; or two plans side by side. It
 * wants 360 pixels each way, and scrolls by itself. */
#define DBA_TYPE_PLAN_VIEW (dba_plan_view_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanView, dba_plan_view, DBA, PLAN_VIEW, AdwBin)

GtkWidget *dba_plan_view_new (void);

/* @plan may be NULL. */
void dba_plan_view_set_plan (DbaPlanView *self, DbaPlan *plan);

/* A NULL title is "Before" or "After". */
void dba_plan_view_set_plans (DbaPlanView *self, DbaPlan *before, const char *before_title,
                              DbaPlan *after, const char *after_title);

/* Puts a section at the top of its menu. */
void dba_plan_view_add_menu (DbaPlanView *self, GMenuModel *section);
