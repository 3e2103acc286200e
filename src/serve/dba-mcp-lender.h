#pragma once

#include "base/dba-json-span.h"
#include "serve/dba-caller.h"

/* The guarded tools, in MCP's shapes. It owns nothing, and any thread may use it. */
typedef struct
{
  DbaCore *core;
  GPtrArray *guards;
  DbaCallerRights rights;
} DbaMcpLender;

/* These append the members of a result, without its braces. */
void dba_mcp_lender_list_tools (const DbaMcpLender *self, GString *result);

/* Blocks. A tool that fails is a result; FALSE means that none by that name is lent. */
gboolean dba_mcp_lender_call_tool (const DbaMcpLender *self, const char *name,
                                   DbaJsonSpan arguments, GString *result,
                                   GCancellable *cancellable);
