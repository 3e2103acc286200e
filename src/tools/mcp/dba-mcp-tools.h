#pragma once

#include "tools/dba-reach.h"

/* The servers' tools among our own. Both need a reach that allows them. */

void dba_mcp_tools_declare (const DbaReach *reach, JsonArray *declarations);

/* Blocks. @arguments are as the model wrote them, and are for the server to check. */
gboolean dba_mcp_tools_run (const DbaInvocation *call, const char *name, const char *arguments,
                            GError **error);
