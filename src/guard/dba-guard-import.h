#pragma once

#include "db/dba-import.h"
#include "guard/dba-guard.h"

/* Whether anything may be imported here; a refusal says why not. Does not block. */
gboolean dba_guard_check_import (DbaGuard *self, GError **error);

/* Blocks. An import into the table of that name, by the catalog as it is now. */
DbaImport *dba_guard_prepare_import (DbaGuard *self, DbaCsv *csv, const char *table,
                                     GCancellable *cancellable, GError **error);

typedef struct
{
  gboolean by_person;          /* so it is neither scoped nor put up for approval */
  const DbaApprover *approver; /* NULL refuses the agent's */
  DbaProgress *progress;       /* or NULL */
  const char *warning;         /* about the file, for whoever approves; or NULL */
} DbaImportRequest;

/* Blocks. It needs writes to be allowed, and is audited. */
gboolean dba_guard_import (DbaGuard *self, DbaImport *import, const DbaImportRequest *request,
                           guint64 *n_rows, GCancellable *cancellable, GError **error);
