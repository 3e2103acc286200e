#include "engines/clickhouse/dba-clickhouse.h"

#include <glib/gi18n.h>

extern const DbaAnalyzer dba_clickhouse_analyzer;
extern const DbaPlanner dba_clickhouse_planner;
extern const DbaDoctor dba_clickhouse_doctor;

const DbaEngine dba_clickhouse_engine = {
  .id = "clickhouse",
  .title = "ClickHouse",
  .schemes = (const char *const[]){ "clickhouse", "clickhousedb", "ch", NULL },
  .default_port = 8123,
  .fields =
      (const DbaFormField[]){
          { "port", DBA_FIELD_TEXT, N_ ("HTTP Port") },
          { "sslmode", DBA_FIELD_TEXT, NULL, "disable" },
          { "max_rows_to_read", DBA_FIELD_TEXT, N_ ("Most Rows a Query May Scan") },
          { 0 },
      },
  .lacks_transactions = TRUE,
  .dialect = &dba_dialect_clickhouse,
  .driver = &dba_clickhouse_driver,
  .analyzer = &dba_clickhouse_analyzer,
  .planner = &dba_clickhouse_planner,
  .doctor = &dba_clickhouse_doctor,
};
