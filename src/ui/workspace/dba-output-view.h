#pragma once

#include "app/dba-run.h"

#include <adwaita.h>

/* What a run gives: its rows, their chart, its error and, for a script, a log. "stack" holds those
 * pages, for a switcher, and "busy" notifies. "finished" is emitted when a run ends by itself, and
 * "statement-chosen" (guint index) when the person picks one from the log. */
#define DBA_TYPE_OUTPUT_VIEW (dba_output_view_get_type ())
G_DECLARE_FINAL_TYPE (DbaOutputView, dba_output_view, DBA, OUTPUT_VIEW, AdwBin)

GtkStack *dba_output_view_get_stack (DbaOutputView *self);

/* The run that is showing, or NULL. */
DbaRun *dba_output_view_get_run (DbaOutputView *self);
gboolean dba_output_view_get_busy (DbaOutputView *self);

/* Stops the run before it. */
void dba_output_view_start (DbaOutputView *self, const DbaRunRequest *request);
void dba_output_view_stop (DbaOutputView *self);

/* Shows rows that the request has given already. With @chart, it is the chart that shows. */
void dba_output_view_show_rows (DbaOutputView *self, const DbaRunRequest *request, DbaResult *rows,
                                JsonObject *chart);

/* For an editor: says how to run a statement, and from then on offers @fix_action beside one that
 * the engine rejects. */
void dba_output_view_invite (DbaOutputView *self, const char *fix_action);

/* Brings the rows to the front, with the cursor and the focus on that cell. */
void dba_output_view_select_cell (DbaOutputView *self, guint row, guint column);

/* Adds a Plan page, and lends the bin for the caller to fill. */
AdwBin *dba_output_view_offer_plan (DbaOutputView *self);
void dba_output_view_show_plan (DbaOutputView *self);
