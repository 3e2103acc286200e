#pragma once

#include "engines/influxdb/dba-influx-client.h"

/* The column that names each row's measurement, where a statement may read several. */
#define DBA_INFLUXQL_MEASUREMENT "measurement"

extern const DbaDialect dba_dialect_influxql;
extern const DbaDriver dba_influxql_driver;
extern const DbaAnalyzer dba_influxql_analyzer;
extern const DbaPlanner dba_influxql_planner;
extern const DbaDoctor dba_influxql_doctor;

/* Always in quotes. */
char *dba_influxql_quote (const char *name);
