#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Gets a plan and shows it, with the ways on from it. "busy" notifies, and "changed" is emitted
 * when the state has something new. Its actions are plan.explain, .analyze, .stop, .find-index,
 * .check-rewrite, .compare-previous and .compare-file. */
#define DBA_TYPE_PLAN_PAGE (dba_plan_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaPlanPage, dba_plan_page, DBA, PLAN_PAGE, AdwBin)

/* A tab. The state has "sql" and "analyze", a saved plan's "file" (a URI) or "text", or "plan" and
 * perhaps "before" as dba_plan_to_json() gives them. "pasted" is text that is kept only if it is a
 * plan. The page sets "explained", so that a restored tab runs nothing unasked. @guard may be NULL.
 */
GtkWidget *dba_plan_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state);

/* For an editor, whose query.plan and query.analyze then do the explaining. */
GtkWidget *dba_plan_page_new_for_editor (DbaGuard *guard);

/* @values, which may be NULL, has what was typed for each parameter. */
void dba_plan_page_explain (DbaPlanPage *self, const char *sql, GHashTable *values,
                            gboolean analyze);

gboolean dba_plan_page_get_busy (DbaPlanPage *self);

/* What a file chooser offers as a saved plan. */
GtkFileFilter *dba_plan_filter_new (void);

/* Opens the tab that finds an index for @sql, or else the one that checks a rewrite of it. */
void dba_plan_open_tuning (GtkWidget *widget, const char *sql, gboolean for_index);
