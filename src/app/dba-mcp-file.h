#pragma once

#include "app/dba-settings.h"
#include "tools/mcp/dba-mcp-entry.h"

/* Blocks. The path of the mcp.json in effect, which need not exist. */
char *dba_mcp_file_find (DbaSettings *settings);

/* Blocks, and starts nothing. A mistake in one server is that entry's problem; any other is
 * DBA_ERROR_USAGE. Returns: (element-type DbaMcpEntry) */
GPtrArray *dba_mcp_file_read (DbaSettings *settings, GError **error);
