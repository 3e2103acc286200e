#pragma once

#include "tools/dba-tool.h"

/* What kept a call from running, as its result. */
DbaToolResult *dba_tool_result_new_failure (const GError *error);

/* What a tool found, as JSON with every digit; NULL if it found only text. With @for_model it has
 * nothing that is masked, and is NULL where that cannot be vouched for. */
char *dba_tool_result_dup_data (const DbaToolResult *self, gboolean for_model);
