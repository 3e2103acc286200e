#pragma once

#include "app/dba-core.h"
#include "knowledge/dba-lessons.h"

/* A database's description and lessons as a folder of plain files. They block, on any thread. */

/* Writes nothing if it would replace a file that is not as this database last exported or imported
 * it. Returns: the number of files, or -1 with @error set. */
int dba_lesson_files_export (DbaCore *core, DbaGuard *guard, const char *path, GError **error);

/* What an import did. */
typedef struct
{
  GPtrArray *added;    /* of DbaLesson */
  GPtrArray *replaced; /* of DbaLesson, as they were before */
  gboolean described;  /* the description changed */
  char *description;   /* as it was before, or NULL */
  GPtrArray *warnings; /* of texts */
} DbaLessonImport;

/* Adds and replaces, all or nothing, and removes nothing. */
DbaLessonImport *dba_lesson_files_import (DbaCore *core, DbaGuard *guard, const char *path,
                                          GCancellable *cancellable, GError **error);

/* Such as "3 added, 1 replaced". */
char *dba_lesson_import_describe (const DbaLessonImport *self);
gboolean dba_lesson_import_undo (const DbaLessonImport *self, DbaCore *core, DbaGuard *guard,
                                 GError **error);
void dba_lesson_import_free (DbaLessonImport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaLessonImport, dba_lesson_import_free)
