#pragma once

#include "tools/dba-tool.h"

/* Heads the text of @result, which nobody else has yet, with its database and the name that
 * "combine" will know it by: that of the next of @context's results. */
void dba_combine_name_result (const DbaToolContext *context, DbaToolResult *result);
