#pragma once

#include "agent/dba-agent.h"
#include "app/dba-settings.h"

/* From the settings "answers.role", "answers.format" and "answers.components", where "auto" is the
 * same as no value. Does not block. An unknown name is DBA_ERROR_USAGE. */
gboolean dba_choice_load (DbaChoice *choice, DbaSettings *settings, GError **error);

/* Changes those that are not NULL. */
gboolean dba_choice_set (DbaChoice *choice, const char *role, const char *format,
                         const char *components, GError **error);

/* Marks the limits that the person has set, which a role then leaves alone. */
void dba_choice_fix_limits (DbaSettings *settings, DbaLimits *limits);
