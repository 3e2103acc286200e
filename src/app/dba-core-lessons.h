#pragma once

#include "app/dba-core.h"

/* Lets a new guard reach its lessons in the store, which is not touched until they are wanted. */
void dba_core_attach_lessons (DbaCore *self, DbaGuard *guard);

/* Blocks; any thread. An empty or NULL text clears the description. */
gboolean dba_core_save_description (DbaCore *self, DbaGuard *guard, const char *text,
                                    GError **error);
