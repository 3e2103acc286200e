#include "engines/dba-engines.h"

extern const DbaEngine dba_sqlite_engine;
extern const DbaEngine dba_postgres_engine;
extern const DbaEngine dba_mysql_engine;

static const DbaEngine *const engines[] = {
  &dba_sqlite_engine,
  &dba_postgres_engine,
  &dba_mysql_engine,
  NULL,
};

const DbaEngine *const *
dba_engines_get_all (void)
{
  return engines;
}
