#pragma once

#include "db/dba-connection.h"

/* How an engine connects, runs statements and reads its catalog. */
typedef struct _DbaDriver DbaDriver;

/* How it tells the guard what a statement would do. */
typedef struct _DbaAnalyzer DbaAnalyzer;

/* How it explains a statement. */
typedef struct _DbaPlanner DbaPlanner;

/* How it checks its own health. */
typedef struct _DbaDoctor DbaDoctor;

/* How it tries an index out, and builds one. */
typedef struct _DbaIndexer DbaIndexer;

struct _DbaEngine
{
  const char *id;             /* "sqlite", "postgres" or "mysql" */
  const char *title;          /* for people */
  const char *const *schemes; /* of its URLs, the usual one first; ends in NULL */
  gboolean is_file;
  guint default_port;
  const DbaDialect *dialect;
  const DbaDriver *driver;
  const DbaAnalyzer *analyzer;
  const DbaPlanner *planner;
  const DbaDoctor *doctor;
  const DbaIndexer *indexer;
};
