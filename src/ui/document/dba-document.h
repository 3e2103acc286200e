#pragma once

#include "knowledge/dba-report.h"
#include "table/dba-progress.h"

/* A stretch of a document that a search finds or leaves out as a whole, such as one table's. */
typedef struct
{
  char *markdown;
  char *heading, *words; /* its first line and all of it, as a search compares them */
  GPtrArray *rows;       /* of DbaDocumentRow */
} DbaTopic;

/* A dictionary, insights or a report, ready to be shown. It is made on a thread, and is then
 * reference-counted and never changed. */
typedef struct
{
  GPtrArray *topics; /* of DbaTopic */
  GListModel *rows;  /* all of theirs; for the main thread alone */
  DbaReport *report; /* or NULL */
} DbaDocument;

/* These block. They describe the whole catalog, as they are for the person. @names are of tables,
 * or NULL for all. */
DbaDocument *dba_document_new_dictionary (DbaGuard *guard, const char *const *names,
                                          DbaProgress *progress, GCancellable *cancellable,
                                          GError **error);
DbaDocument *dba_document_new_insights (DbaGuard *guard, GCancellable *cancellable, GError **error);
DbaDocument *dba_document_new_report (DbaReport *report);

/* Blocks. The topics that have every word of @query; first those that have them in their heading.
 */
DbaDocument *dba_document_search (DbaDocument *self, const char *query);

/* Blocks. @charts is as dba_report_to_markdown() takes it. */
char *dba_document_to_markdown (DbaDocument *self, GPtrArray *charts);

DbaDocument *dba_document_ref (DbaDocument *self);
void dba_document_unref (DbaDocument *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDocument, dba_document_unref)
