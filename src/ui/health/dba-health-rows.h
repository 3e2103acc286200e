#pragma once

#include "db/dba-health.h"
#include "guard/dba-guard.h"

#include <adwaita.h>

/* The two lists of the Health page. They borrow @report and @guard, and build a row's details when
 * it is first opened. */
GtkWidget *dba_health_findings_new (const DbaHealthReport *report, DbaGuard *guard);
GtkWidget *dba_health_sections_new (const DbaHealthReport *report, DbaGuard *guard);

void dba_health_fill_details (GtkWidget *box, const DbaHealthFinding *finding, DbaGuard *guard);

/* Leads from any of the statements in @rows to its plan. NULL if the engine has no plans. */
GtkWidget *dba_health_statement_picker_new (DbaResult *rows, DbaGuard *guard);

/* The fields for @query's values, and what "query.run" in @box then opens: a trial of @index_sql,
 * or without it the plan. One of the two may be NULL. */
void dba_health_add_trial (GtkWidget *box, const char *query, const char *index_sql,
                           DbaGuard *guard);
void dba_health_add_listing (GtkWidget *box, const char *title, const char *sql);

/* Gives @image the icon and colour of a severity, or for 0 of good health. */
void dba_health_mark (GtkImage *image, DbaSeverity severity);

/* Appends a heading and a boxed list to @box, and lends the list. */
GtkListBox *dba_health_add_list (GtkWidget *box, const char *title);

/* A row that opens to what @build makes of @data; without @build, a plain one. The text is plain.
 */
typedef void (*DbaDetailsFunc) (GtkWidget *box, gconstpointer data);
GtkWidget *dba_health_row_new (GtkWidget *icon, const char *title, const char *subtitle,
                               DbaDetailsFunc build, gconstpointer data);
