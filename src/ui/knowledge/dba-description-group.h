#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

/* A database's description, which is saved as it is typed. */
#define DBA_TYPE_DESCRIPTION_GROUP (dba_description_group_get_type ())
G_DECLARE_FINAL_TYPE (DbaDescriptionGroup, dba_description_group, DBA, DESCRIPTION_GROUP,
                      AdwPreferencesGroup)

GtkWidget *dba_description_group_new (DbaCore *core, DbaGuard *guard);
