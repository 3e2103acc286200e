#pragma once

#include "base/dba-json-span.h"
#include "tools/mcp/dba-mcp-entry.h"

#include <gio/gio.h>

/* One JSON-RPC message of ours. */
typedef struct
{
  const char *text;   /* on one line */
  gint64 id;          /* 0 for one that gets no reply */
  GPtrArray *headers; /* names and values in turn, for HTTP */
} DbaMcpMessage;

/* A way to one server, for one thread at a time. Both calls block. */
typedef struct _DbaMcpTransport DbaMcpTransport;

struct _DbaMcpTransport
{
  /* Returns: the reply, which is valid JSON, or "" if none is due. DBA_ERROR_DISCONNECTED means
   * that the server has gone, G_IO_ERROR_NOT_CONNECTED that it has forgotten us and did nothing,
   * and G_IO_ERROR_NOT_SUPPORTED that it turned the request down without JSON-RPC. */
  char *(*send) (DbaMcpTransport *self, const DbaMcpMessage *message, GCancellable *cancellable,
                 GError **error);
  void (*free) (DbaMcpTransport *self);
};

/* @entry must outlive them. */
DbaMcpTransport *dba_mcp_stdio_new (const DbaMcpEntry *entry, GError **error);
DbaMcpTransport *dba_mcp_http_new (const DbaMcpEntry *entry);

/* Whether @text is the reply to @id. If it is a request instead, @answer gets what to send back. */
gboolean dba_mcp_is_reply (const char *text, gint64 id, char **answer);
