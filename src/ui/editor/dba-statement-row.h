#pragma once

#include <gtk/gtk.h>

/* A statement on one line, above a caption: a row of the history, or of a script's log. */
#define DBA_TYPE_STATEMENT_ROW (dba_statement_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaStatementRow, dba_statement_row, DBA, STATEMENT_ROW, GtkBox)

GtkWidget *dba_statement_row_new (void);
void dba_statement_row_set (DbaStatementRow *self, const char *sql, const char *caption,
                            gboolean failed);
