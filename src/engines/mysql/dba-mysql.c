#include "engines/mysql/dba-mysql.h"

extern const DbaAnalyzer dba_mysql_analyzer;
extern const DbaPlanner dba_mysql_planner;
extern const DbaDoctor dba_mysql_doctor;
extern const DbaIndexer dba_mysql_indexer;
extern const DbaImporter dba_mysql_importer;
extern const DbaArchiver dba_mysql_archiver;

const DbaEngine dba_mysql_engine = {
  .id = "mysql",
  .title = "MySQL",
  .schemes = (const char *const[]){ "mysql", "mariadb", "mysql2", NULL },
  .default_port = 3306,
  .ssl_only_encrypts = TRUE,
  .dialect = &dba_dialect_mysql,
  .driver = &dba_mysql_driver,
  .analyzer = &dba_mysql_analyzer,
  .planner = &dba_mysql_planner,
  .doctor = &dba_mysql_doctor,
  .indexer = &dba_mysql_indexer,
  .importer = &dba_mysql_importer,
  .archiver = &dba_mysql_archiver,
};
