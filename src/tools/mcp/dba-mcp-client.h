#pragma once

#include "base/dba-json-span.h"
#include "tools/mcp/dba-mcp-entry.h"

#include <gio/gio.h>

/* One server, started when it is needed and again if it has gone. Reference-counted; any thread,
 * and calls take turns. Whatever takes a GError blocks for @timeout_ms and a moment to stop the
 * server. The last unref blocks for that moment too. */
typedef struct _DbaMcpClient DbaMcpClient;

DbaMcpClient *dba_mcp_client_new (DbaMcpEntry *entry);
DbaMcpClient *dba_mcp_client_ref (DbaMcpClient *self);
void dba_mcp_client_unref (DbaMcpClient *self);

const DbaMcpEntry *dba_mcp_client_get_entry (DbaMcpClient *self);

/* Returns: a JSON array. A server that once let this time out is not waited for again. */
char *dba_mcp_client_list_tools (DbaMcpClient *self, guint timeout_ms, GCancellable *cancellable,
                                 GError **error);

/* From the last listing: the protocol's version if it worked, and otherwise why not. Or NULL. */
char *dba_mcp_client_dup_version (DbaMcpClient *self);
char *dba_mcp_client_dup_failure (DbaMcpClient *self);

/* As dba_mcp_session_call(). A call that may have begun is never sent twice. */
char *dba_mcp_client_call (DbaMcpClient *self, DbaJsonSpan tool, DbaJsonSpan arguments,
                           guint timeout_ms, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMcpClient, dba_mcp_client_unref)
