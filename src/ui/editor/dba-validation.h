#pragma once

#include "ui/editor/dba-sql-view.h"

/* Has the engine check the statements of @excerpt, which it takes, without running them. The
 * verdict is a toast, and the first mistake is underlined in @view. */
void dba_validation_start (DbaSqlView *view, DbaGuard *guard, DbaExcerpt *excerpt);
