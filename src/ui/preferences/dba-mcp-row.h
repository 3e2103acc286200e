#pragma once

#include "app/dba-core.h"
#include "tools/mcp/dba-mcp-entry.h"

#include <adwaita.h>

/* One MCP server, with its switch and a way to test it. */
#define DBA_TYPE_MCP_ROW (dba_mcp_row_get_type ())
G_DECLARE_FINAL_TYPE (DbaMcpRow, dba_mcp_row, DBA, MCP_ROW, AdwActionRow)

GtkWidget *dba_mcp_row_new (DbaCore *core, DbaMcpEntry *entry);

/* Takes up @entry, as the file was read again. FALSE if that is no longer the same server. */
gboolean dba_mcp_row_update (DbaMcpRow *self, DbaMcpEntry *entry);
