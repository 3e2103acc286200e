#pragma once

#include "engines/influxdb/dba-influx-client.h"

/* Arguments that span all the times that a point can have. */
#define DBA_FLUX_ALL_TIME "start: 1677-09-22T00:00:00Z, stop: 2262-04-11T00:00:00Z"

extern const DbaDialect dba_dialect_flux;
extern const DbaDriver dba_flux_driver;
extern const DbaAnalyzer dba_flux_analyzer;
extern const DbaPlanner dba_flux_planner;
extern const DbaDoctor dba_flux_doctor;

/* A string literal. */
char *dba_flux_quote (const char *text);
