#pragma once

#include "db/dba-watch.h"
#include "engines/duckdb/dba-duckdb-library.h"

/* DuckDB works on its caller's thread and never calls back, so a second thread must mind the watch
 * meanwhile. */
typedef struct _DbaDuckdbAlarm DbaDuckdbAlarm;

/* @rest is called on that thread when there has been no work for a moment. */
DbaDuckdbAlarm *dba_duckdb_alarm_new (DbaWatch *watch, GDestroyNotify rest, gpointer data);
void dba_duckdb_alarm_free (DbaDuckdbAlarm *self);

/* Until it is set to NULL, @connection is interrupted when the watch is due, and the caller must
 * leave the watch alone. */
void dba_duckdb_alarm_set (DbaDuckdbAlarm *self, DuckConnection *connection);
