#pragma once

#include "guard/dba-guard.h"

#include <adwaita.h>

/* The folder of documents: choosing it, and what can be searched in it. */
#define DBA_TYPE_DOCUMENTS_GROUP (dba_documents_group_get_type ())
G_DECLARE_FINAL_TYPE (DbaDocumentsGroup, dba_documents_group, DBA, DOCUMENTS_GROUP,
                      AdwPreferencesGroup)

DbaDocumentsGroup *dba_documents_group_new (DbaGuard *guard);

/* Shows the saved @folder, which may be NULL, and looks through it. */
void dba_documents_group_show (DbaDocumentsGroup *self, const char *folder);
