#include "engines/sqlite/dba-sqlite.h"

extern const DbaAnalyzer dba_sqlite_analyzer;
extern const DbaPlanner dba_sqlite_planner;
extern const DbaDoctor dba_sqlite_doctor;
extern const DbaIndexer dba_sqlite_indexer;
extern const DbaImporter dba_sqlite_importer;
extern const DbaArchiver dba_sqlite_archiver;

const DbaEngine dba_sqlite_engine = {
  .id = "sqlite",
  .title = "SQLite",
  .schemes = (const char *const[]){ "sqlite", "sqlite3", "file", NULL },
  .is_file = TRUE,
  .dialect = &dba_dialect_sqlite,
  .driver = &dba_sqlite_driver,
  .analyzer = &dba_sqlite_analyzer,
  .planner = &dba_sqlite_planner,
  .doctor = &dba_sqlite_doctor,
  .indexer = &dba_sqlite_indexer,
  .importer = &dba_sqlite_importer,
  .archiver = &dba_sqlite_archiver,
};
