#pragma once

#include "guard/dba-guard.h"
#include "sql/dba-parameters.h"

/* The values that a caller gave as JSON for a statement's placeholders. */
typedef struct
{
  DbaParameters *parameters;
  DbaCell *cells;
  GStringChunk *texts;
} DbaBinding;

/* Points @request, which has the statement as it was written, at what is to be sent. @values is
 * an object by the placeholders' names, or an array in their order. */
gboolean dba_binding_init (DbaBinding *self, DbaGuard *guard, DbaGuardRequest *request,
                           const char *values, GError **error);
void dba_binding_clear (DbaBinding *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DbaBinding, dba_binding_clear)
