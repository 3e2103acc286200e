#pragma once

#include "serve/dba-mcp-lender.h"

/* Blocks. Answers the messages on @input, one to a line, until it ends and every request has had
 * its reply. Calls run side by side. */
gboolean dba_mcp_serve (const DbaMcpLender *lender, GInputStream *input, GOutputStream *output,
                        GCancellable *cancellable, GError **error);
