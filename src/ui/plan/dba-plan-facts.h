#pragma once

#include "db/dba-plan.h"

#include <gtk/gtk.h>

/* A plan's figures and details as labels. All text is plain. */

GtkBox *dba_plan_facts_new_box (void);
void dba_plan_facts_add_text (GtkBox *box, const char *text, const char *style);
void dba_plan_facts_add_node (GtkBox *box, const DbaPlan *plan, const DbaPlanNode *node);
void dba_plan_facts_add_plan (GtkBox *box, const DbaPlan *plan);

/* @place, which may be NULL, names its node. */
GtkWidget *dba_plan_facts_new_finding (const DbaPlanFinding *finding, const char *place);
