#pragma once

#include "support/test-guard.h"
#include "tools/dba-tool.h"

/* A model's call, with nobody to approve it. In the JSON of @arguments, ` stands for ". */
DbaToolResult *dba_test_call (DbaGuard *guard, const char *tool, const char *arguments);

/* One whose only argument is "sql". */
DbaToolResult *dba_test_call_with_sql (DbaGuard *guard, const char *tool, const char *sql);

#define dba_test_assert_lacks(text, part)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr (text, part) != NULL)                                                               \
      g_error ("“%s” is in: %s", part, text);                                                      \
  }                                                                                                \
  G_STMT_END
