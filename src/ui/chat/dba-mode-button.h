#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* Shows the active mode, warns when the account can write, and activates win.show-safety. */
#define DBA_TYPE_MODE_BUTTON (dba_mode_button_get_type ())
G_DECLARE_FINAL_TYPE (DbaModeButton, dba_mode_button, DBA, MODE_BUTTON, AdwBin)

/* Once, before any database. */
void dba_mode_button_set_core (DbaModeButton *self, DbaCore *core);

/* @guard may be NULL. */
void dba_mode_button_set_database (DbaModeButton *self, DbaGuard *guard);
