#include "ui/common/dba-cancel.h"

void
dba_cancel_and_clear (GCancellable **slot)
{
  g_cancellable_cancel (*slot);
  g_clear_object (slot);
}

void
dba_cancel_and_renew (GCancellable **slot)
{
  dba_cancel_and_clear (slot);
  *slot = g_cancellable_new ();
}

gboolean
dba_was_cancelled (GAsyncResult *result)
{
  return g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result)));
}
