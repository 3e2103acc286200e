#pragma once

#include "guard/dba-guard.h"

#include <adwaita.h>

/* A result in the grid, with its status line, search, filters, inspector and export.
 * "load-all" is emitted when the person asks for the rest of a truncated result. */
#define DBA_TYPE_RESULT_VIEW (dba_result_view_get_type ())
G_DECLARE_FINAL_TYPE (DbaResultView, dba_result_view, DBA, RESULT_VIEW, AdwBin)

GtkWidget *dba_result_view_new (void);

/* @result may still be loading. @guard, which may be NULL, lets foreign keys lead to their rows.
 * With @statement too, which is copied, the whole of a truncated result can be exported. */
void dba_result_view_set_result (DbaResultView *self, DbaResult *result, DbaGuard *guard,
                                 const DbaStatement *statement);

/* Just the grid, as tall as its first @max_rows rows, for a chat turn or a card. */
GtkWidget *dba_result_preview_new (DbaResult *result, guint max_rows);

/* Puts the cursor on a cell and scrolls to it. @row counts from 0 in the result's own order, so any
 * sort or filter is taken off first. */
void dba_result_view_select_cell (DbaResultView *self, guint row, guint column);
