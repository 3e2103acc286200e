#pragma once

#include "guard/dba-guard.h"
#include "knowledge/dba-extract.h"

/* Search of a folder of documents. The index is kept in memory with @guard, and each call first
 * reads the files that have changed. They block, on any thread. */

typedef struct
{
  guint n_files; /* that can be searched */
  guint n_extracts;
  GPtrArray *skipped; /* of texts such as "big.md: It is larger than 2.0 MB" */
} DbaSurvey;

DbaSurvey *dba_documents_survey (DbaGuard *guard, const char *folder, GCancellable *cancellable,
                                 GError **error);
void dba_survey_free (DbaSurvey *self);

/* Such as "3 documents, 41 passages". */
char *dba_survey_describe (const DbaSurvey *self);

/* Returns: (element-type DbaExtract): at most @limit that have a word of @text, best first. */
GPtrArray *dba_documents_search (DbaGuard *guard, const char *folder, const char *text, guint limit,
                                 GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSurvey, dba_survey_free)
