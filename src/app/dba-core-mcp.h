#pragma once

#include "app/dba-core.h"
#include "tools/mcp/dba-mcp-hub.h"

/* A server that has been started runs on between questions, until it is changed or turned off or
 * the core goes. All but the last of these block, on any thread. */

/* The tools of the servers that are turned on, which it starts. NULL unless MCP is allowed. */
DbaMcpHub *dba_core_open_mcp (DbaCore *self, GCancellable *cancellable);

/* Starts a copy of one server, allowed or not, which stops when the hub is freed. One that had been
 * given up on gets another try. @version, of the protocol, may be NULL. */
DbaMcpHub *dba_core_test_mcp_server (DbaCore *self, const char *name, char **version,
                                     GCancellable *cancellable, GError **error);

/* Why that server was left out of the last question, or NULL. */
char *dba_core_dup_mcp_failure (DbaCore *self, const char *name);
