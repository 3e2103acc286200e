#pragma once

#include "db/dba-watch.h"

/* ODBC's calls block and offer no socket to wait on. So each connection has a thread that makes
 * them, while the connection's user waits for that thread through the watch. */
typedef struct _DbaOdbcWorker DbaOdbcWorker;

typedef void (*DbaOdbcJob) (gpointer data);

/* Every job is given @data. @cancel runs on a third thread, to end a call that blocks. */
DbaOdbcWorker *dba_odbc_worker_new (gpointer data, DbaOdbcJob cancel, GError **error);

/* FALSE if the watch gave up. The job may then still be using the data, which only
 * dba_odbc_worker_end() may follow. */
gboolean dba_odbc_worker_run (DbaOdbcWorker *self, DbaWatch *watch, DbaOdbcJob job);

/* Asks the running job to end. Does not block. */
void dba_odbc_worker_interrupt (DbaOdbcWorker *self);

/* Has @last run once the thread is free, and frees the worker after it. */
void dba_odbc_worker_end (DbaOdbcWorker *self, DbaOdbcJob last);

/* For jobs. Cancelling happens only between these two, and the end of a job implies the second.
 * The first may be repeated, and is FALSE once the job should end. */
gboolean dba_odbc_worker_allow_cancel (DbaOdbcWorker *self);
void dba_odbc_worker_forbid_cancel (DbaOdbcWorker *self);
