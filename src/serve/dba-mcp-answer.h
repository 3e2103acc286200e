#pragma once

#include "serve/dba-mcp-lender.h"

/* JSON-RPC's codes, and MCP's own. */
typedef enum
{
  DBA_RPC_PARSE_ERROR = -32700,
  DBA_RPC_INVALID_REQUEST = -32600,
  DBA_RPC_NO_SUCH_METHOD = -32601,
  DBA_RPC_INVALID_PARAMS = -32602,
  DBA_RPC_UNSUPPORTED_VERSION = -32022,
} DbaRpcCode;

/* Blocks; any thread. The reply to one request of either protocol generation, on one line.
 * @has_shaken_hands says that the client has sent "initialize". */
char *dba_mcp_answer (const DbaMcpLender *lender, DbaJsonSpan request, gboolean has_shaken_hands,
                      GCancellable *cancellable);

/* @id may be absent. */
char *dba_mcp_answer_failure (DbaJsonSpan id, DbaRpcCode code, const char *message);
