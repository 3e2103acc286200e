#pragma once

#include "guard/dba-guard.h"
#include "table/dba-row-writer.h"

/* Exports, backups and facts about the server. These block, and the first two are audited. */

/* A file to write, which appears whole and private, or not at all. */
typedef struct
{
  gboolean by_person;          /* so it is not scoped */
  const DbaApprover *approver; /* where the agent's every query must be approved; or NULL */
  const char *path;
  gboolean replaces; /* or else a name that is taken is numbered */
} DbaOutputRequest;

typedef struct
{
  const char *sql;
  guint timeout_ms;
  const DbaFormat *format;
  DbaWriteOptions options;
  gsize n_rows; /* so far; another thread may read it with g_atomic_pointer_get() */
} DbaExport;

/* Streams every row, unmasked, to the file. Gives its path. */
char *dba_guard_export (DbaGuard *self, const DbaOutputRequest *request, DbaExport *export,
                        GCancellable *cancellable, GError **error);

/* Backs up the whole database, whatever the scope, and gives the path here or on the server. The
 * engine's archiver must be one that runs. */
char *dba_guard_back_up (DbaGuard *self, const DbaOutputRequest *request, GCancellable *cancellable,
                         GError **error);

/* Rows of a name and a value: the version, and what system.sql and settings.sql in
 * data/engines/ID give, in two columns. */
DbaResult *dba_guard_describe_server (DbaGuard *self, GCancellable *cancellable, GError **error);

/* The bytes of each of the catalog's tables, in its order, or -1: as
 * data/engines/ID/table-sizes.sql measures them, or else as the catalog has them. */
GArray *dba_guard_measure_tables (DbaGuard *self, DbaCatalog *catalog, GCancellable *cancellable,
                                  GError **error);

/* Replaces an engine's message, unless the model may see all rows and tables. Does not block. */
void dba_guard_withhold_error (DbaGuard *self, GError **error);
