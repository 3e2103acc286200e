#include "serve/dba-unattended.h"

static gboolean
agree_cb (DbaApproval *approval, char **edited_sql, gpointer unused, GCancellable *cancellable)
{
  return approval->kind != DBA_APPROVAL_UNMASK;
}

const DbaApprover *
dba_unattended_get_approver (DbaSettings *settings)
{
  static const DbaApprover agreeing = { agree_cb };

  return dba_settings_get_boolean (settings, "safety.assume_yes") ? &agreeing : NULL;
}
