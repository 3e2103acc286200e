#pragma once

#include "app/dba-core.h"
#include "ui/document/dba-document.h"

/* Whether making a report's document runs its queries. */
typedef enum
{
  DBA_RERUN_IF_HARMLESS, /* unless it has just run, or the person would want to be asked */
  DBA_RERUN_AS_ASKED,    /* by the person, which is their approval */
  DBA_RERUN_NEVER,
} DbaRerun;

/* What a tab's state describes: a report if it has "sections", the insights if its "view" says so,
 * and otherwise the dictionary of its "tables". It shares nothing with the state, so that it can go
 * to a thread. */
typedef struct _DbaDocumentSource DbaDocumentSource;

DbaDocumentSource *dba_document_source_new (DbaCore *core, DbaGuard *guard, JsonObject *state,
                                            DbaRerun rerun);
void dba_document_source_free (DbaDocumentSource *self);

/* Blocks. Call it once. */
DbaDocument *dba_document_source_load (DbaDocumentSource *self, DbaProgress *progress,
                                       GCancellable *cancellable, GError **error);
