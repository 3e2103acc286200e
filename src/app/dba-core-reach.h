#pragma once

#include "app/dba-core.h"
#include "tools/dba-reach.h"

/* Blocks; any thread. What the settings let tools do now. It reads the skills, but leaves the MCP
 * servers to dba_core_open_mcp(): one of them may be this program, which would start them again. */
DbaReach *dba_core_load_reach (DbaCore *self, GCancellable *cancellable);

/* Both are absolute, and need not exist. Neither call blocks. */
char *dba_core_dup_work_folder (DbaCore *self);
char *dba_core_dup_output_folder (DbaCore *self);
