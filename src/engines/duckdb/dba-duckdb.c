#include "engines/duckdb/dba-duckdb.h"

extern const DbaAnalyzer dba_duckdb_analyzer;
extern const DbaPlanner dba_duckdb_planner;
extern const DbaDoctor dba_duckdb_doctor;

const DbaEngine dba_duckdb_engine = {
  .id = "duckdb",
  .title = "DuckDB",
  .schemes = (const char *const[]){ "duckdb", NULL },
  .is_file = TRUE,
  .extensions =
      (const char *const[]){ "duckdb", "ddb", "parquet", "json", "jsonl", "ndjson", NULL },
  .dialect = &dba_dialect_duckdb,
  .driver = &dba_duckdb_driver,
  .analyzer = &dba_duckdb_analyzer,
  .planner = &dba_duckdb_planner,
  .doctor = &dba_duckdb_doctor,
};
