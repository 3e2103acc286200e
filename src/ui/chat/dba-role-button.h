#pragma once

#include "app/dba-settings.h"

#include <adwaita.h>

/* Names the role that the next answers are for, with a menu of roles, formats and components. It
 * sets the "answers" settings for this process, and follows them. */
#define DBA_TYPE_ROLE_BUTTON (dba_role_button_get_type ())
G_DECLARE_FINAL_TYPE (DbaRoleButton, dba_role_button, DBA, ROLE_BUTTON, AdwBin)

void dba_role_button_set_settings (DbaRoleButton *self, DbaSettings *settings);

/* Chooses the role of that id, unless the person has chosen something. NULL takes it back. */
void dba_role_button_suggest (DbaRoleButton *self, const char *role);
