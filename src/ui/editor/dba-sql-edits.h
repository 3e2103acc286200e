#pragma once

#include "sql/dba-dialect.h"

#include <gtk/gtk.h>

/* Each of these is one step of undo. */

/* Comments out the selected lines, or the cursor's, unless they all are comments already. */
void dba_sql_edits_toggle_comment (GtkTextBuffer *buffer, const DbaDialect *dialect);

/* Replaces the characters from @start up to @end. */
void dba_sql_edits_replace (GtkTextBuffer *buffer, int start, int end, const char *text);
