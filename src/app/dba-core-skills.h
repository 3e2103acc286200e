#pragma once

#include "app/dba-core.h"
#include "knowledge/dba-skills.h"

/* Blocks; any thread. Reads them afresh. A file with a mistake is left out, among the problems. */
DbaSkills *dba_core_load_skills (DbaCore *self);

void dba_core_load_skills_async (DbaCore *self, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer user_data);

/* NULL if it was cancelled. */
DbaSkills *dba_core_load_skills_finish (DbaCore *self, GAsyncResult *result);
