#pragma once

#include "base/dba-error.h"
#include "engines/dba-engines.h"
#include "support/test-support.h"

/* What the same test must spell differently on each engine. */
typedef struct
{
  const char *id;
  const char *variable;     /* that holds its server's URL; NULL for a file */
  const char *endless;      /* gives 1, 2, 3 and so on, for longer than any test */
  const char *slow;         /* gives nothing for a minute */
  const char *fails_late;   /* gives thousands of rows, and then an error */
  const char *list_running; /* the sessions of this database that are running one of those */
  const char *session_id;
  const char *end_session; /* a format for that id */
} DbaTestEngine;

/* A new database of a real engine, with a table t (id) that holds 1 to 10. */
typedef struct
{
  const DbaTestEngine *engine;
  DbaAddress *address;
  DbaConnection *connection;
} DbaTestDatabase;

typedef void (*DbaTestDatabaseFunc) (DbaTestDatabase *database);

#define DBA_TEST_SERVERS "postgres mysql"
#define DBA_TEST_ENGINES "sqlite " DBA_TEST_SERVERS

/* Adds PATH/ID for each of the engines' ids. A test whose server is absent is skipped. */
void dba_test_add_database (const char *path, const char *ids, DbaTestDatabaseFunc func);

gboolean dba_test_database_is (DbaTestDatabase *self, const char *id);

/* Runs a statement to its end. Gives its cells as displayed, joined by "|" and its rows by " ". */
char *dba_test_run (DbaConnection *connection, DbaSessionMode mode, const DbaStatement *statement,
                    GCancellable *cancellable, GError **error);
char *dba_test_run_in (DbaSession *session, const DbaStatement *statement,
                       GCancellable *cancellable, GError **error);

/* Runs a statement of the person's own, which must succeed. */
void dba_test_execute (DbaConnection *connection, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A reader's statement must give these rows, at once or within a generous time. */
void dba_test_assert_rows (DbaConnection *connection, const char *sql, const char *expected);
void dba_test_await_rows (DbaConnection *connection, const char *sql, const char *expected);

/* Waits until the server is running a slow or endless statement, and gives its session's id. */
char *dba_test_await_running (DbaTestDatabase *self);

/* A statement on a thread of its own. Joining frees the job, and gives what it failed with. */
typedef struct _DbaTestJob DbaTestJob;
DbaTestJob *dba_test_job_start (DbaConnection *connection, DbaSessionMode mode, const char *sql,
                                GCancellable *cancellable);
GError *dba_test_job_join (DbaTestJob *self);
