#pragma once

#include "support/test-guard.h"
#include "tools/dba-tool.h"

/* A guard on 1,000 buyers and 10,000 sales, with statistics and no indexes but their keys. Its
 * scope leaves the table t out. */
DbaGuard *dba_test_tuning_guard_new (DbaTestDatabase *database);

/* Runs a tool with the pairs of names and texts that follow, up to a NULL. */
DbaToolResult *dba_test_run_tool (DbaGuard *guard, const DbaApprover *approver,
                                  GCancellable *cancellable, const char *name,
                                  ...) G_GNUC_NULL_TERMINATED;

/* The names of a table's indexes other than its key, as they are now, separated by spaces. */
char *dba_test_list_indexes (DbaTestDatabase *database, const char *table);

/* An approver that agrees to anything. */
const DbaApprover *dba_test_get_agreeing (void);
