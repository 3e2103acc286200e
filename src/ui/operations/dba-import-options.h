#pragma once

#include "db/dba-address.h"
#include "table/csv/dba-csv.h"

#include <adwaita.h>

/* The rows in which the person says how a file is read. "changed" is emitted for each choice. */
#define DBA_TYPE_IMPORT_OPTIONS (dba_import_options_get_type ())
G_DECLARE_FINAL_TYPE (DbaImportOptions, dba_import_options, DBA, IMPORT_OPTIONS, AdwBin)

DbaCsvOptions dba_import_options_get (DbaImportOptions *self);

/* By a name and a value that dba_csv_options_set() takes. */
void dba_import_options_choose (DbaImportOptions *self, const char *name, const char *value);

/* Makes the choices the options of a file's URL. */
void dba_import_options_apply (DbaImportOptions *self, DbaAddress *address);
