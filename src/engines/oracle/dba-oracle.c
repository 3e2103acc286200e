#include "engines/oracle/dba-oracle.h"

#include "db/dba-archiver.h"

#include <glib/gi18n.h>

static const DbaImporter importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "VARCHAR2(4000)",
    [DBA_VALUE_INTEGER] = "NUMBER(19)",
    [DBA_VALUE_DECIMAL] = "NUMBER",
    [DBA_VALUE_REAL] = "BINARY_DOUBLE",
    [DBA_VALUE_BOOLEAN] = "NUMBER(1)",
    [DBA_VALUE_DATE] = "DATE",
    [DBA_VALUE_TIMESTAMP] = "TIMESTAMP",
    [DBA_VALUE_ZONED] = "TIMESTAMP WITH TIME ZONE",
    [DBA_VALUE_BINARY] = "BLOB",
  },
  .max_precision = 38,
  .max_scale = 38,
  .max_name_bytes = 128,
  .create_commits = TRUE,
  .load = dba_odbc_load,
};

static const DbaArchiver archiver = {
  .place = DBA_BACKUP_BY_HAND,
  .advice = N_ ("An Oracle database is backed up by its administrator, on the server. Data Pump "
                "exports a schema: expdp USER@SERVICE SCHEMAS=NAME DIRECTORY=DATA_PUMP_DIR "
                "DUMPFILE=name.dmp FLASHBACK_TIME=SYSTIMESTAMP. RMAN saves the whole database: run "
                "rman TARGET / and then BACKUP DATABASE PLUS ARCHIVELOG;"),
};

const DbaEngine dba_oracle_engine = {
  .id = "oracle",
  .title = "Oracle",
  .schemes = (const char *const[]){ "oracle", NULL },
  .default_port = 1521,
  .rewrite_url = dba_oracle_rewrite_url,
  .fields =
      (const DbaFormField[]){
          { "database", DBA_FIELD_TEXT, N_ ("Service Name") },
          { "sid", DBA_FIELD_TEXT, N_ ("SID, in Place of a Service Name") },
          { "wallet", DBA_FIELD_TEXT, N_ ("Wallet Folder, for TLS") },
          { "sslmode", DBA_FIELD_TEXT, NULL, "disable" },
          { "sslrootcert", DBA_FIELD_HIDDEN },
          { "sslcert", DBA_FIELD_HIDDEN },
          { "sslkey", DBA_FIELD_HIDDEN },
          { 0 },
      },
  .dialect = &dba_dialect_oracle,
  .driver = &dba_oracle_driver,
  .analyzer = &dba_oracle_analyzer,
  .planner = &dba_oracle_planner,
  .doctor = &dba_oracle_doctor,
  .importer = &importer,
  .archiver = &archiver,
};
