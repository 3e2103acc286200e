#pragma once

#include "llm/dba-model.h"

/* dba_model_embed(), with @func told of each request and of why it takes time. It may be NULL. */
GPtrArray *dba_model_embed_watched (DbaModel *self, const char *const *texts, DbaModelFunc func,
                                    gpointer user_data, GCancellable *cancellable, GError **error);
