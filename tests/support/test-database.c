#include "support/test-database.h"

#include "support/test-rows.h"

#define COUNTING "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
#define POLL_US (20 * G_TIME_SPAN_MILLISECOND)
#define N_POLLS 1000

static const DbaTestEngine engines[] = {
  {
      .id = "sqlite",
      .endless = COUNTING "SELECT i FROM n",
      .slow = COUNTING "SELECT count(*) FROM n",
      .fails_late = COUNTING "SELECT abs(-9223372036854775807 - i / 5000) FROM n",
  },
  {
      .id = "postgres",
      .variable = "DBA_TEST_POSTGRES",
      .endless = "SELECT generate_series(1, 10000000000)",
      .slow = "SELECT pg_sleep(60)",
      .fails_late = "SELECT 1 / (5000 - generate_series(1, 10000))",
      .list_running = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
                      " AND state = 'active' AND pid <> pg_backend_pid()"
                      " AND query ~ 'pg_sleep|generate_series'",
      .session_id = "SELECT pg_backend_pid()",
      .end_session = "SELECT pg_terminate_backend(%s, 20000)",
  },
  {
      .id = "mysql",
      .variable = "DBA_TEST_MYSQL",
      .endless = "SELECT seq FROM seq_1_to_10000000000",
      .slow = "SELECT SLEEP(60)",
      .fails_late = "SELECT 18446744073709551615 + seq DIV 5000 FROM seq_1_to_10000",
      .list_running = "SELECT id FROM information_schema.processlist WHERE db = database()"
                      " AND id <> connection_id() AND info RLIKE 'SLEEP|seq_'",
      .session_id = "SELECT connection_id()",
      .end_session = "KILL CONNECTION %s",
  },
};

typedef struct
{
  const DbaTestEngine *engine;
  DbaTestDatabaseFunc func;
} Case;

char *
dba_test_run_in (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (DbaResult) result = dba_session_fetch (session, statement, 0, cancellable, error);

  return result != NULL ? dba_test_join_rows (result) : NULL;
}

char *
dba_test_run (DbaConnection *connection, DbaSessionMode mode, const DbaStatement *statement,
              GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaSession) session = dba_connection_begin (connection, mode, cancellable, error);

  return session != NULL ? dba_test_run_in (session, statement, cancellable, error) : NULL;
}

static char *
run_or_fail (DbaConnection *connection, DbaSessionMode mode, const char *sql)
{
  g_autoptr (GError) error = NULL;
  char *rows = dba_test_run (connection, mode, &(DbaStatement){ sql }, NULL, &error);

  if (error != NULL)
    g_error ("%s: %s", sql, error->message);

  return rows;
}

void
dba_test_execute (DbaConnection *connection, const char *format, ...)
{
  g_autofree char *sql = NULL;
  va_list arguments;

  va_start (arguments, format);
  sql = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_free (run_or_fail (connection, DBA_SESSION_OWN, sql));
}

void
dba_test_assert_rows (DbaConnection *connection, const char *sql, const char *expected)
{
  g_autofree char *rows = run_or_fail (connection, DBA_SESSION_READ, sql);

  g_assert_cmpstr (rows, ==, expected);
}

/* A NULL @expected stands for any rows at all. */
static char *
poll_rows (DbaConnection *connection, const char *sql, const char *expected)
{
  for (int i = 0; i < N_POLLS; i++, g_usleep (POLL_US))
    {
      g_autofree char *rows = run_or_fail (connection, DBA_SESSION_READ, sql);

      if (expected != NULL ? g_str_equal (rows, expected) : *rows != '\0')
        return g_steal_pointer (&rows);
    }

  g_error ("%s never gave “%s”", sql, expected ?: "a row");
}

void
dba_test_await_rows (DbaConnection *connection, const char *sql, const char *expected)
{
  g_free (poll_rows (connection, sql, expected));
}

char *
dba_test_await_running (DbaTestDatabase *self)
{
  return poll_rows (self->connection, self->engine->list_running, NULL);
}

struct _DbaTestJob
{
  DbaConnection *connection;
  DbaSessionMode mode;
  DbaStatement statement;
  GCancellable *cancellable;
  GThread *thread;
};

static gpointer
job_thread (gpointer data)
{
  DbaTestJob *self = data;
  GError *error = NULL;

  g_free (dba_test_run (self->connection, self->mode, &self->statement, self->cancellable, &error));

  return error;
}

DbaTestJob *
dba_test_job_start (DbaConnection *connection, DbaSessionMode mode, const char *sql,
                    GCancellable *cancellable)
{
  DbaTestJob *self = g_new (DbaTestJob, 1);

  *self = (DbaTestJob){ connection, mode, { sql }, cancellable };
  self->thread = g_thread_new ("statement", job_thread, self);

  return self;
}

GError *
dba_test_job_join (DbaTestJob *self)
{
  GError *error = g_thread_join (self->thread);

  g_free (self);

  return error;
}

gboolean
dba_test_database_is (DbaTestDatabase *self, const char *id)
{
  return g_str_equal (self->engine->id, id);
}

static DbaAddress *
create_file (void)
{
  g_autofree char *path = dba_test_build_scratch_path ("test.db");

  g_assert_true (g_file_set_contents_full (path, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL));

  return dba_engines_parse_url (path, NULL);
}

static void
run_in (const Case *test, const DbaAddress *address)
{
  g_autoptr (DbaAddress) copy = dba_address_copy (address);
  g_autoptr (DbaConnection) creator = dba_connection_new (address);
  g_autoptr (DbaConnection) connection = dba_connection_new (address);

  dba_test_execute (creator, "CREATE TABLE t (id integer PRIMARY KEY)");
  dba_test_execute (creator,
                    "INSERT INTO t VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)");
  g_clear_object (&creator);

  test->func (&(DbaTestDatabase){ test->engine, copy, connection });
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static void
run_on_server (const Case *test, const char *url)
{
  g_autoptr (DbaAddress) address = dba_engines_parse_url (url, NULL);
  g_autoptr (DbaConnection) admin = dba_connection_new (address);
  g_autofree char *uuid = g_uuid_string_random ();
  g_autofree char *name = g_strdup_printf ("test_%.8s", uuid);

  dba_test_execute (admin, "CREATE DATABASE %s", name);
  dba_address_set_field (&address->database, name);
  run_in (test, address);
  dba_test_execute (admin, "DROP DATABASE %s%s", name,
                    g_str_equal (test->engine->id, "postgres") ? " (FORCE)" : "");
}

static void
run_case (gconstpointer data)
{
  const Case *test = data;
  const char *variable = test->engine->variable;
  g_autoptr (DbaAddress) file = variable == NULL ? create_file () : NULL;

  if (file != NULL)
    run_in (test, file);
  else if (g_getenv (variable) != NULL)
    run_on_server (test, g_getenv (variable));
  else if (g_strcmp0 (g_getenv ("CI"), "true") == 0)
    g_test_fail_printf ("%s is not set, and CI skips no server", variable);
  else
    g_test_skip_printf ("%s is not set; see tests/support/with-servers", variable);
}

void
dba_test_add_database (const char *path, const char *ids, DbaTestDatabaseFunc func)
{
  static GSList *cases;

  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    if (strstr (ids, engines[i].id) != NULL)
      {
        g_autofree char *name = g_strjoin ("/", path, engines[i].id, NULL);

        cases = g_slist_prepend (cases, g_memdup2 (&(Case){ &engines[i], func }, sizeof (Case)));
        g_test_add_data_func (name, cases->data, run_case);
      }
}
