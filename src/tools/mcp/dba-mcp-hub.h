#pragma once

#include "tools/mcp/dba-mcp-client.h"

#define DBA_MCP_PREFIX "mcp_"

typedef struct
{
  char *name; /* mcp_SERVER_TOOL, in a form that every provider takes */
  char *description;
  DbaMcpClient *client;
  DbaJsonSpan listed; /* as its server gave it */
} DbaMcpTool;

/* The tools of some servers, as they were at one moment. */
typedef struct _DbaMcpHub DbaMcpHub;

struct _DbaMcpHub
{
  GPtrArray *tools;    /* of DbaMcpTool */
  GPtrArray *problems; /* translated sentences about what is left out */
  guint timeout_ms;
  gboolean asks;       /* the person approves each call */
  GPtrArray *listings; /* private */
};

/* Blocks. Asks all the @clients at once, so that it takes @timeout_ms at most. */
DbaMcpHub *dba_mcp_hub_new (GPtrArray *clients, guint timeout_ms, GCancellable *cancellable);
void dba_mcp_hub_free (DbaMcpHub *self);

const DbaMcpTool *dba_mcp_hub_find (const DbaMcpHub *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMcpHub, dba_mcp_hub_free)
