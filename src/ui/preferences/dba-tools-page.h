#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* What the agent may do beyond the databases: files, commands, MCP servers and skills. */
#define DBA_TYPE_TOOLS_PAGE (dba_tools_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaToolsPage, dba_tools_page, DBA, TOOLS_PAGE, AdwPreferencesPage)

void dba_tools_page_bind (DbaToolsPage *self, DbaCore *core);
