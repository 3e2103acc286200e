#pragma once

#include "base/dba-json-span.h"
#include "db/dba-web.h"

/* The one schema, which holds indices, data streams and aliases. */
#define DBA_ELASTIC_SCHEMA "indices"

#define DBA_ELASTIC_QUERIES "guard/elasticsearch-queries.txt"
#define DBA_ELASTIC_AGGREGATIONS "guard/elasticsearch-aggregations.txt"

extern const DbaDialect dba_dialect_elastic;
extern const DbaDriver dba_elastic_driver;
extern const DbaAnalyzer dba_elastic_analyzer;
extern const DbaPlanner dba_elastic_planner;
extern const DbaDoctor dba_elastic_doctor;
