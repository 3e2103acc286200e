#include "engines/dba-engines.h"

extern const DbaEngine dba_sqlite_engine;
extern const DbaEngine dba_postgres_engine;
extern const DbaEngine dba_mysql_engine;
extern const DbaEngine dba_odbc_engine;
extern const DbaEngine dba_oracle_engine;
extern const DbaEngine dba_sqlserver_engine;
extern const DbaEngine dba_clickhouse_engine;
extern const DbaEngine dba_mongodb_engine;
extern const DbaEngine dba_atlas_engine;
extern const DbaEngine dba_documentdb_engine;
extern const DbaEngine dba_elasticsearch_engine;
extern const DbaEngine dba_bigquery_engine;
extern const DbaEngine dba_flux_engine;
extern const DbaEngine dba_influxdb_engine;
extern const DbaEngine dba_duckdb_engine;

/* In the order in which the connection form offers them. */
// clang-format off
static const DbaEngine *const engines[] = {
  &dba_sqlite_engine,
  &dba_postgres_engine,
  &dba_mysql_engine,
  &dba_odbc_engine,
  &dba_oracle_engine,
  &dba_sqlserver_engine,
  &dba_clickhouse_engine,
  &dba_mongodb_engine,
  &dba_atlas_engine,
  &dba_documentdb_engine,
  &dba_elasticsearch_engine,
  &dba_bigquery_engine,
  &dba_flux_engine,
  &dba_influxdb_engine,
  &dba_duckdb_engine,
  NULL,
};
// clang-format on

const DbaEngine *const *
dba_engines_get_all (void)
{
  return engines;
}
