#pragma once

#include "app/dba-settings.h"
#include "guard/dba-approval.h"

/* Where nobody can be asked. It is NULL, which refuses, unless "safety.assume_yes" is set; even
 * then it never shows a model personal data. */
const DbaApprover *dba_unattended_get_approver (DbaSettings *settings);
