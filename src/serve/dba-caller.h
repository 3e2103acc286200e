#pragma once

#include "app/dba-core.h"

/* How far an outside caller may go in choosing a database of its own. */
typedef enum
{
  DBA_CALLER_NAMES,         /* only those that are served */
  DBA_CALLER_PUBLIC_HOSTS,  /* also servers on public addresses, with its own password */
  DBA_CALLER_PRIVATE_HOSTS, /* also those on this machine and its network */
  DBA_CALLER_OWNER,         /* whatever --db would take */
} DbaCallerRights;

gboolean dba_caller_has_credentials (const char *arguments);

/* Blocks. Reads "driver" and "credentials" in a call's @arguments. @served may be NULL if there
 * are credentials. Returns: (element-type DbaGuard): the databases that the call may use. */
GPtrArray *dba_caller_choose_databases (DbaCore *core, GPtrArray *served, DbaCallerRights rights,
                                        const char *arguments, GCancellable *cancellable,
                                        GError **error);

/* Whether the address is one on the open internet. */
gboolean dba_caller_is_public_address (GInetAddress *address);
