#pragma once

#include "base/dba-json-span.h"
#include "tools/mcp/dba-mcp-entry.h"

#include <gio/gio.h>

/* The protocol with one running server, in whichever generation it speaks. For one thread at a
 * time. All but the getter block, and fail as DbaMcpTransport does. */
typedef struct _DbaMcpSession DbaMcpSession;

/* @entry must outlive it. */
DbaMcpSession *dba_mcp_session_open (const DbaMcpEntry *entry, GCancellable *cancellable,
                                     GError **error);
void dba_mcp_session_free (DbaMcpSession *self);

const char *dba_mcp_session_get_version (DbaMcpSession *self);

/* Returns: a JSON array with the tools of every page. */
char *dba_mcp_session_list_tools (DbaMcpSession *self, GCancellable *cancellable, GError **error);

/* @tool is one of that array. Returns: the result, as JSON. The server's own refusal is
 * DBA_ERROR_QUERY. */
char *dba_mcp_session_call (DbaMcpSession *self, DbaJsonSpan tool, DbaJsonSpan arguments,
                            GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMcpSession, dba_mcp_session_free)
