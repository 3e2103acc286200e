#pragma once

#include "tools/dba-tool-private.h"

/* The members of two DbaParam rows, by which an outside caller may choose its database. */
#define DBA_DRIVER_PARAM                                                                           \
  "driver", DBA_PARAM_STRING, "An engine, such as postgres, to pick the database by"
#define DBA_CREDENTIALS_PARAM                                                                      \
  "credentials", DBA_PARAM_JSON, "Another database: dsn, or host, port, database, user and password"
