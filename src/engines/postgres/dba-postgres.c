#include "engines/postgres/dba-postgres.h"

extern const DbaAnalyzer dba_postgres_analyzer;
extern const DbaPlanner dba_postgres_planner;
extern const DbaDoctor dba_postgres_doctor;
extern const DbaIndexer dba_postgres_indexer;
extern const DbaImporter dba_postgres_importer;
extern const DbaArchiver dba_postgres_archiver;

const DbaEngine dba_postgres_engine = {
  .id = "postgres",
  .title = "PostgreSQL",
  .schemes = (const char *const[]){ "postgres", "postgresql", "pg", "pgsql", NULL },
  .default_port = 5432,
  .ssl_only_encrypts = TRUE,
  .dialect = &dba_dialect_postgres,
  .driver = &dba_postgres_driver,
  .analyzer = &dba_postgres_analyzer,
  .planner = &dba_postgres_planner,
  .doctor = &dba_postgres_doctor,
  .indexer = &dba_postgres_indexer,
  .importer = &dba_postgres_importer,
  .archiver = &dba_postgres_archiver,
};
