#include "engines/dba-engines.h"

#include "engines/mysql/dba-mysql.h"
#include "engines/postgres/dba-postgres.h"
#include "engines/sqlite/dba-sqlite.h"

extern const DbaAnalyzer dba_mysql_analyzer;
extern const DbaAnalyzer dba_postgres_analyzer;
extern const DbaAnalyzer dba_sqlite_analyzer;
extern const DbaPlanner dba_mysql_planner;
extern const DbaPlanner dba_postgres_planner;
extern const DbaPlanner dba_sqlite_planner;
extern const DbaDoctor dba_mysql_doctor;
extern const DbaDoctor dba_postgres_doctor;
extern const DbaDoctor dba_sqlite_doctor;
extern const DbaIndexer dba_mysql_indexer;
extern const DbaIndexer dba_postgres_indexer;
extern const DbaIndexer dba_sqlite_indexer;

static const DbaEngine sqlite = {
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
};

static const DbaEngine postgres = {
  .id = "postgres",
  .title = "PostgreSQL",
  .schemes = (const char *const[]){ "postgres", "postgresql", "pg", "pgsql", NULL },
  .default_port = 5432,
  .dialect = &dba_dialect_postgres,
  .driver = &dba_postgres_driver,
  .analyzer = &dba_postgres_analyzer,
  .planner = &dba_postgres_planner,
  .doctor = &dba_postgres_doctor,
  .indexer = &dba_postgres_indexer,
};

static const DbaEngine mysql = {
  .id = "mysql",
  .title = "MySQL",
  .schemes = (const char *const[]){ "mysql", "mariadb", "mysql2", NULL },
  .default_port = 3306,
  .dialect = &dba_dialect_mysql,
  .driver = &dba_mysql_driver,
  .analyzer = &dba_mysql_analyzer,
  .planner = &dba_mysql_planner,
  .doctor = &dba_mysql_doctor,
  .indexer = &dba_mysql_indexer,
};

const DbaEngine *const *
dba_engines_get_all (void)
{
  static const DbaEngine *const engines[] = { &sqlite, &postgres, &mysql, NULL };

  return engines;
}
