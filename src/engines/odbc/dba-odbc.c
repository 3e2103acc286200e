#include "engines/odbc/dba-odbc-sources.h"

#include <glib/gi18n.h>

/* Types that most products have, with no more digits than the weakest of them keeps. */
static const DbaImporter importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "TEXT",
    [DBA_VALUE_INTEGER] = "BIGINT",
    [DBA_VALUE_DECIMAL] = "DECIMAL",
    [DBA_VALUE_REAL] = "DOUBLE PRECISION",
    [DBA_VALUE_BOOLEAN] = "BOOLEAN",
    [DBA_VALUE_DATE] = "DATE",
    [DBA_VALUE_TIMESTAMP] = "TIMESTAMP",
  },
  .max_precision = 15,
  .max_scale = 15,
  .create_commits = TRUE,
  .load = dba_odbc_load,
};

const DbaEngine dba_odbc_engine = {
  .id = "odbc",
  .title = "ODBC",
  .schemes = (const char *const[]){ "odbc", NULL },
  .fields =
      (const DbaFormField[]){
          { "host", DBA_FIELD_TEXT, N_ ("Data Source Name") },
          { "port", DBA_FIELD_HIDDEN },
          { "sslmode", DBA_FIELD_HIDDEN },
          { "ssh", DBA_FIELD_HIDDEN },
          { 0 },
      },
  .lacks_read_only_mode = TRUE,
  .dialect = &dba_dialect_standard,
  .driver = &dba_odbc_driver,
  .analyzer = &dba_odbc_analyzer,
  .importer = &importer,
};
