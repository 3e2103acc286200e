#pragma once

#include "db/dba-import.h"

#include <adwaita.h>

/* A file's columns, each with a menu of types. "type-chosen" (guint column, guint type) is emitted
 * when the person picks one. */
#define DBA_TYPE_IMPORT_COLUMNS (dba_import_columns_get_type ())
G_DECLARE_FINAL_TYPE (DbaImportColumns, dba_import_columns, DBA, IMPORT_COLUMNS, AdwBin)

/* Shows what @import has planned, and keeps nothing of it. NULL empties the list. */
void dba_import_columns_show (DbaImportColumns *self, const DbaImport *import);
