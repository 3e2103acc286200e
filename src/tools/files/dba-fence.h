#pragma once

#include "tools/dba-reach.h"

#include <sys/stat.h>

/* Where the file tools may go, with every link in its own paths resolved once. All of it blocks. */
typedef struct _DbaFence DbaFence;

DbaFence *dba_fence_new (const DbaToolContext *context);
void dba_fence_free (DbaFence *self);

/* Why @real, which is absolute and free of links, is off limits, as the end of a sentence; or NULL.
 * @info is NULL if it does not exist. */
const char *dba_fence_judge (DbaFence *self, const char *real, const struct stat *info,
                             DbaPathUse use);

/* Lends @real without the working folder before it, or whole if it lies elsewhere. */
const char *dba_fence_shorten (DbaFence *self, const char *real);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaFence, dba_fence_free)
