#pragma once

#include <glib.h>

/* A server as mcp.json describes it, with its variables filled in. Reference-counted, and not
 * changed once its maker has shared it. */
typedef struct
{
  char *name;
  char *shown;   /* its command or address as written, less any secret */
  char *problem; /* why it cannot be started, translated; or NULL */
  gboolean is_http;
  gboolean disabled_in_file;
  gboolean disabled; /* there, or in the settings */

  /* All end in NULL. */
  GPtrArray *target;  /* the command and its arguments, or the address */
  GPtrArray *pairs;   /* names and values in turn: its variables, or its headers */
  GPtrArray *secrets; /* what the variables stood for */
  char *folder;       /* or NULL */
} DbaMcpEntry;

DbaMcpEntry *dba_mcp_entry_new (const char *name);
DbaMcpEntry *dba_mcp_entry_ref (DbaMcpEntry *self);
void dba_mcp_entry_unref (DbaMcpEntry *self);

/* Whether a server that was started for one will do for the other. */
gboolean dba_mcp_entry_equal (const DbaMcpEntry *a, const DbaMcpEntry *b);

/* Servers repeat their keys when they fail. */
void dba_mcp_entry_hide_secrets (const DbaMcpEntry *self, GError *error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaMcpEntry, dba_mcp_entry_unref)
