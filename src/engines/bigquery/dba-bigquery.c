#include "engines/bigquery/dba-bigquery.h"

#include "db/dba-analyzer.h"

#include <glib/gi18n.h>

extern const DbaDriver dba_bigquery_driver;
extern const DbaAnalyzer dba_bigquery_analyzer;
extern const DbaPlanner dba_bigquery_planner;
extern const DbaDoctor dba_bigquery_doctor;

const DbaEngine dba_bigquery_engine = {
  .id = "bigquery",
  .title = "BigQuery",
  .schemes = (const char *const[]){ "bigquery", "bq", NULL },
  .default_port = 443,
  .fields =
      (const DbaFormField[]){
          { "host", DBA_FIELD_TEXT, N_ ("Project") },
          { "database", DBA_FIELD_TEXT, N_ ("Dataset") },
          { "port", DBA_FIELD_HIDDEN },
          { "user", DBA_FIELD_HIDDEN },
          { "password", DBA_FIELD_HIDDEN },
          { "sslmode", DBA_FIELD_HIDDEN },
          { "ssh", DBA_FIELD_HIDDEN },
          { "credentials_file", DBA_FIELD_FILE, N_ ("Key File, Unless Signed In With gcloud") },
          { "maximum_bytes_billed", DBA_FIELD_TEXT, N_ ("Most a Query May Scan"),
            DBA_BIGQUERY_DEFAULT_CAP },
          { "billing_project", DBA_FIELD_TEXT, N_ ("Project That Pays, if Another") },
          { 0 },
      },
  .lacks_read_only_mode = TRUE,
  .lacks_transactions = TRUE,
  .bills_queries = TRUE,
  .dialect = &dba_dialect_bigquery,
  .driver = &dba_bigquery_driver,
  .analyzer = &dba_bigquery_analyzer,
  .planner = &dba_bigquery_planner,
  .doctor = &dba_bigquery_doctor,
};
