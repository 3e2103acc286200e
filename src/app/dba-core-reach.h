#pragma once

#include "app/dba-core.h"
#include "tools/dba-reach.h"

/* Blocks; any thread. What the settings let tools do now. It reads the skills, but leaves the MCP
 * servers to dba_core_open_mcp(): one of them may be this program, which would start them again. */
DbaReach *dba_core_load_reach (DbaCore *self);

/* Those of "files", "shell" and "MCP" that are allowed, translated, or NULL. Does not block. */
char *dba_core_describe_tiers (DbaCore *self);

/* These are absolute, and need not exist. The calls do not block. */
char *dba_core_dup_work_folder (DbaCore *self);
char *dba_core_dup_output_folder (DbaCore *self);
char *dba_core_dup_audit_path (DbaCore *self);
