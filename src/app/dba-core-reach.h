#pragma once

#include "app/dba-core.h"
#include "tools/dba-reach.h"

/* Blocks; any thread. What the settings let tools do now. It reads the skills, and starts the MCP
 * servers if they are allowed. */
DbaReach *dba_core_load_reach (DbaCore *self, GCancellable *cancellable);

/* Both are absolute, and need not exist. Neither call blocks. */
char *dba_core_dup_work_folder (DbaCore *self);
char *dba_core_dup_output_folder (DbaCore *self);
