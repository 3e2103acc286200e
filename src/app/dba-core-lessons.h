#pragma once

#include "app/dba-core.h"

/* Lets a new guard reach its lessons in the store, which is not touched until they are wanted. */
void dba_core_attach_lessons (DbaCore *self, DbaGuard *guard);
