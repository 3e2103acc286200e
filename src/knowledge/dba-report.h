#pragma once

#include "guard/dba-guard.h"
#include "table/dba-chart.h"

#define DBA_REPORT_MAX_SECTIONS 20

typedef struct
{
  char *heading; /* these three may be NULL */
  char *prose;   /* Markdown, in which {column} and {column:row} stand for cells */
  char *sql;
  JsonObject *wishes; /* for its chart, or NULL */

  /* Once it has run. */
  DbaReading *reading;
  DbaChart *chart; /* NULL also when there are no rows */
  GError *error;   /* of the statement or, with a reading, of the chart */
} DbaReportSection;

/* Several queries with their charts and some words. Reference-counted. One thread runs it, and
 * after that it is not changed. */
typedef struct
{
  char *title;
  char *database;      /* the name of the connection that it was written for, or NULL */
  GPtrArray *sections; /* of DbaReportSection */
  gint64 time;         /* when it ran, as g_get_real_time() counts; or 0 */
} DbaReport;

/* From the arguments of the tool, or from what dba_report_save() wrote. */
DbaReport *dba_report_new (JsonObject *definition);
DbaReport *dba_report_ref (DbaReport *self);
void dba_report_unref (DbaReport *self);

/* Adds the definition, which has no rows, to @object. */
void dba_report_save (DbaReport *self, JsonObject *object);

/* Blocks. Reads through the guard as the agent, with the limits and approver of @request.
 * Returns: FALSE if the section now has an error. */
gboolean dba_report_run_section (DbaReport *self, guint index, DbaGuard *guard,
                                 const DbaGuardRequest *request, GCancellable *cancellable);

/* The guard keeps its newest few, so that showing one does not run it a second time. Any thread. */
void dba_report_keep (DbaReport *self, DbaGuard *guard, const char *key);
DbaReport *dba_report_dup_kept (DbaGuard *guard, const char *key);

/* dba-report-text.c */

/* DBA_ERROR_USAGE for a figure that is typed into the words and is in none of the statements. */
gboolean dba_report_check_figures (DbaReport *self, GError **error);

/* Once it has run: DBA_ERROR_USAGE for a {column} that no result has. */
gboolean dba_report_check_cells (DbaReport *self, GError **error);

/* These write Markdown for the person, with real values. The second has the heading, the prose and
 * any error. */
void dba_report_append_opening (DbaReport *self, GString *out);
void dba_report_append_words (DbaReport *self, guint index, GString *out);

/* @charts has the address of each section's picture, or NULL for none; it may be NULL too. */
char *dba_report_to_markdown (DbaReport *self, GPtrArray *charts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaReport, dba_report_unref)
