/* Health checks, on real databases with planted faults. */

#include "support/test-health.h"

#include "db/dba-engine.h"
#include "engines/mysql/dba-mysql-digest.h"
#include "sql/dba-mentions.h"

#include <sqlite3.h>

static DbaHealthReport *
examine (DbaConnection *connection, DbaHealthOptions options)
{
  g_autoptr (GError) error = NULL;
  DbaHealthReport *report = dba_health_examine (connection, &options, NULL, NULL, &error);

  g_assert_no_error (error);
  for (guint i = 0; i < report->findings->len; i++)
    {
      const DbaHealthFinding *finding = report->findings->pdata[i];
      const DbaHealthFinding *before = report->findings->pdata[MAX (i, 1) - 1];

      g_assert_cmpint (before->severity, >=, finding->severity);
      g_assert_true (*finding->title && *finding->evidence && *finding->trade_off);

      /* As a value that a template lacked would leave. */
      g_assert_null (strstr (finding->title, "  "));
      g_assert_null (strstr (finding->evidence, "  ") ?: strstr (finding->evidence, " ."));
    }

  return report;
}

static void
assert_findings (const DbaHealthReport *report, const char *expected)
{
  g_autofree char *found = dba_test_health_list (report);

  g_assert_cmpstr (found, ==, expected);
}

static void
assert_sections (const DbaHealthReport *report, DbaSectionStatus status, const char *expected)
{
  g_autofree char *ids = dba_test_health_list_sections (report, status);

  g_assert_cmpstr (ids, ==, expected);
}

static void
run_file (DbaTestDatabase *database, const char *name)
{
  g_autofree char *script = dba_test_health_read (name);

  dba_test_health_run (database, script);
}

static char *
list_planted (const char *script)
{
  g_auto (GStrv) lines = g_strsplit (script, "\n", -1);
  g_autoptr (GPtrArray) planted = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, "-- finds "))
      g_ptr_array_add (planted, *line + strlen ("-- finds "));

  return dba_test_health_join_sorted (planted);
}

/* What is left once all advice is taken: faults that need a person, and the new indexes, which
 * nothing has read yet. */
static gboolean
may_remain (const DbaHealthFinding *finding)
{
  return finding->sql == NULL || g_str_equal (finding->kind, "orphaned_rows")
         || (g_str_equal (finding->kind, "unused_index")
             && g_str_has_suffix (finding->object, "_sel_ect_idx"))
         || (g_str_equal (finding->kind, "unused_index")
             && g_str_equal (finding->object, "child_d_idx"));
}

static void
test_faults (DbaTestDatabase *database)
{
  g_autofree char *name = g_strconcat ("faults.", database->engine->id, NULL);
  g_autofree char *script = dba_test_health_read (name);
  g_autofree char *planted = list_planted (script);
  g_autoptr (DbaHealthReport) quick = NULL;
  g_autoptr (DbaHealthReport) deep = NULL;
  g_autoptr (DbaHealthReport) after = NULL;

  if (!dba_test_health_has_counters (database))
    return;

  dba_test_health_run (database, script);
  quick = examine (database->connection, (DbaHealthOptions){ 0 });
  deep = examine (database->connection, (DbaHealthOptions){ .deep = TRUE });
  assert_sections (deep, DBA_SECTION_UNAVAILABLE, "");
  assert_sections (deep, DBA_SECTION_PARTIAL, "");
  assert_findings (deep, planted);
  g_assert_cmpuint (dba_health_report_count_sections (quick, DBA_SECTION_SKIPPED), >, 0);
  if (dba_test_database_is (database, "postgres"))
    {
      assert_findings (quick, planted);
      g_assert_cmpstr (dba_test_health_find (quick, "table_bloat")->section, ==, "bloat");
      g_assert_cmpstr (dba_test_health_find (deep, "table_bloat")->section, ==, "fragmentation");
    }
  if (dba_test_database_is (database, "sqlite"))
    g_assert_null (strstr (dba_test_health_find (quick, "duplicate_index")->evidence, "takes"));
  else
    dba_test_assert_holds (dba_test_health_find (quick, "unused_index")->evidence, " ago.");

  for (guint i = 0; i < deep->findings->len; i++)
    dba_test_health_run (database, ((DbaHealthFinding *) deep->findings->pdata[i])->sql ?: "");

  if (dba_test_database_is (database, "postgres"))
    dba_test_health_run (database, "SELECT * FROM child WHERE e = 7");
  after = examine (database->connection, (DbaHealthOptions){ .deep = TRUE });
  for (guint i = 0; i < after->findings->len; i++)
    if (!may_remain (after->findings->pdata[i]))
      g_test_fail_printf ("Not cured: %s", ((DbaHealthFinding *) after->findings->pdata[i])->title);
}

static void
make_healthy (DbaTestDatabase *database)
{
  run_file (database, "healthy");
  dba_test_health_run (database, dba_test_database_is (database, "mysql")
                                     ? "ANALYZE TABLE customers, orders"
                                     : "ANALYZE");
  dba_test_health_run (database, "-- often\nSELECT total FROM orders WHERE placed = 77;\n"
                                 "-- often\nSELECT sum(total) FROM orders;");
}

static void
test_healthy (DbaTestDatabase *database)
{
  g_autoptr (DbaHealthReport) report = NULL;

  if (dba_test_database_is (database, "postgres"))
    dba_test_health_run (database,
                         "CREATE EXTENSION pg_stat_statements; CREATE EXTENSION pgstattuple");
  make_healthy (database);

  report = examine (database->connection, (DbaHealthOptions){ .deep = TRUE });
  assert_findings (report, "");
  if (dba_test_health_has_counters (database))
    g_assert_cmpuint (dba_health_report_count_sections (report, DBA_SECTION_COMPLETE), ==,
                      report->sections->len);
}

static guint64
count_rows (const DbaHealthReport *report, const char *id)
{
  guint i = 0;

  while (!g_str_equal (((DbaHealthSection *) report->sections->pdata[i])->id, id))
    i++;

  return dba_result_get_n_rows (((DbaHealthSection *) report->sections->pdata[i])->rows);
}

/* As the Health page does for a plan, with 0 for every value. */
static char *
fill_with_zeros (const DbaDialect *dialect, const char *query)
{
  g_autofree char *sql = dialect == &dba_dialect_mysql
                             ? dba_mysql_mend_digest (query, (const char *[]){ "logs", NULL })
                             : g_strdup (query);
  g_autoptr (DbaParameters) parameters = dba_parameters_new (dialect, sql);
  g_autoptr (GHashTable) values = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < parameters->names->len; i++)
    g_hash_table_insert (values, parameters->names->pdata[i], "0");

  return dba_sql_fill_values (dialect, parameters, values);
}

static void
test_slow_query (DbaTestDatabase *database)
{
  gboolean is_postgres = dba_test_database_is (database, "postgres");
  g_autoptr (DbaHealthReport) report = NULL;
  g_autoptr (DbaHealthReport) again = NULL;
  const DbaHealthFinding *finding = NULL;
  g_autofree char *sql = NULL;

  if (!dba_test_health_has_counters (database))
    return;
  if (is_postgres)
    dba_test_execute (database->connection, "CREATE EXTENSION pg_stat_statements");
  dba_test_execute (database->connection, "CREATE TABLE logs AS SELECT id FROM t");
  for (int i = 0; i < 5; i++)
    dba_test_execute (database->connection,
                      "/* a * b */ SELECT count(*) FROM logs WHERE logs.id IN (1, 77)"
                      " AND length(concat(%s(0.11 * id))) < 9",
                      is_postgres ? "pg_sleep" : "SLEEP");

  report = examine (database->connection, (DbaHealthOptions){ .deep = TRUE });
  finding = dba_test_health_find (report, "slow_query");
  dba_test_assert_holds (finding->evidence, "ran 5 times");
  sql = fill_with_zeros (database->address->engine->dialect, finding->query);
  dba_test_assert_rows (database->connection, sql, "0");

  /* The checks are no part of the workload, but the statement above is. */
  again = examine (database->connection, (DbaHealthOptions){ 0 });
  g_assert_cmpuint (count_rows (again, "statements"), <=, count_rows (report, "statements") + 1);
  g_assert_cmpuint (count_rows (report, "statements"), <=, 2);
}

static void
test_blocked (DbaTestDatabase *database)
{
  g_autoptr (DbaConnection) holder = dba_connection_new (database->address);
  g_autofree char *id = dba_test_run (holder, DBA_SESSION_OWN,
                                      &(DbaStatement){ database->engine->session_id }, NULL, NULL);
  DbaTestJob *waiter = dba_test_health_block (database, holder, "DELETE FROM t WHERE id = 3",
                                              "UPDATE t SET id = 33 WHERE id = 3");
  g_autoptr (DbaHealthReport) report = examine (database->connection, (DbaHealthOptions){ 0 });
  const DbaHealthFinding *finding = dba_test_health_find (report, "blocked");

  g_assert_cmpstr (finding->object, ==, id);
  g_assert_cmpstr (finding->query, ==, "UPDATE t SET id = 33 WHERE id = 3");
  dba_test_assert_holds (finding->evidence, "idle in transaction");

  dba_test_health_run (database, finding->sql);
  g_assert_null (dba_test_job_join (waiter));
}

static void
test_long_sessions (DbaTestDatabase *database)
{
  g_autoptr (DbaConnection) idler = dba_connection_new (database->address);
  g_autoptr (DbaHealthReport) early = NULL;
  g_autoptr (DbaHealthReport) late = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *id = NULL;
  DbaTestJob *job = NULL;

  dba_test_execute (idler, "BEGIN");
  dba_test_execute (idler, "DELETE FROM t WHERE id = 3");
  job = dba_test_job_start (database->connection, DBA_SESSION_READ, database->engine->slow, NULL);
  id = dba_test_await_running (database);
  early = examine (database->connection, (DbaHealthOptions){ 0 });
  assert_findings (early, "");

  g_usleep (1100 * G_TIME_SPAN_MILLISECOND);
  late = examine (database->connection, (DbaHealthOptions){ .long_seconds = 1 });
  g_assert_cmpstr (dba_test_health_find (late, "long_query")->object, ==, id);

  dba_test_health_run (database, dba_test_health_find (late, "long_query")->sql);
  dba_test_health_run (database, dba_test_health_find (late, "idle_transaction")->sql);
  error = dba_test_job_join (job);
  g_assert_false (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT));
  dba_test_execute (database->connection, "DELETE FROM t WHERE id = 3");
}

/* A migration waits for a reader, and all that touches the table would queue behind it. */
static void
test_locked_table (DbaTestDatabase *database)
{
  gboolean is_postgres = dba_test_database_is (database, "postgres");
  g_autoptr (DbaConnection) holder = dba_connection_new (database->address);
  g_autoptr (DbaHealthReport) report = NULL;
  DbaTestJob *waiter = NULL;

  if (!dba_test_health_has_counters (database))
    return;

  dba_test_health_run (
      database, is_postgres ? "CREATE EXTENSION pg_stat_statements; CREATE EXTENSION pgstattuple;"
                              "CREATE TABLE busy AS SELECT n FROM {numbers};"
                              "ALTER TABLE busy ADD id serial;"
                              "CREATE INDEX ON busy (abs(n)) WHERE n > 0; ANALYZE"
                            : "CREATE TABLE busy (n int, KEY (n))");
  waiter = dba_test_health_block (database, holder,
                                  is_postgres ? "TRUNCATE busy RESTART IDENTITY"
                                              : "SELECT count(*) FROM busy",
                                  "ALTER TABLE busy ADD more int");

  report = examine (database->connection, (DbaHealthOptions){ .deep = TRUE });
  assert_sections (report, DBA_SECTION_UNAVAILABLE, "");
  dba_test_health_run (database,
                       dba_test_health_find (report, is_postgres ? "blocked" : "table_lock")->sql);
  g_clear_error (&(GError *){ dba_test_job_join (waiter) });
}

static void
test_unprivileged (DbaTestDatabase *database)
{
  gboolean is_postgres = dba_test_database_is (database, "postgres");
  const char *user = database->address->database;
  g_autoptr (DbaAddress) address = dba_address_copy (database->address);
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (DbaHealthReport) report = NULL;

  if (!dba_test_health_has_counters (database))
    return;

  make_healthy (database);
  dba_test_execute (database->connection, "CREATE INDEX orders_twice ON orders (placed)");
  dba_test_execute (database->connection, "CREATE USER %s %s 'secret'", user,
                    is_postgres ? "PASSWORD" : "IDENTIFIED BY");
  dba_test_execute (database->connection, "GRANT SELECT ON orders TO %s", user);
  if (is_postgres)
    dba_test_health_run (database, "CREATE SEQUENCE hidden; CREATE EXTENSION pgstattuple");

  dba_address_set_field (&address->user, user);
  dba_address_set_field (&address->password, "secret");
  connection = dba_connection_new (address);
  report = examine (connection, (DbaHealthOptions){ .deep = TRUE });
  g_clear_object (&connection);
  if (is_postgres)
    dba_test_execute (database->connection, "DROP OWNED BY %s", user);
  dba_test_execute (database->connection, "DROP USER %s", user);

  assert_findings (report, "duplicate_index|orders|orders_twice");
  assert_sections (report, DBA_SECTION_UNAVAILABLE,
                   is_postgres ? "statements fragmentation"
                               : "blocking sessions wait_events statements scans index_use "
                                 "statistics sizes");
  assert_sections (
      report, DBA_SECTION_PARTIAL,
      is_postgres ? "blocking sessions waits connections statistics bloat sequences replication"
                  : "indexes foreign_keys free_space sequences");
}

/* The driver would refuse to write to the schema. */
static void
tamper (DbaTestDatabase *database, const char *script)
{
  sqlite3 *db = NULL;

  sqlite3_open (database->address->database, &db);
  sqlite3_exec (db, "PRAGMA writable_schema = ON", NULL, NULL, NULL);
  g_assert_cmpint (sqlite3_exec (db, script, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);
}

/* The integrity check computes the column for every row, which would take many minutes. */
static void
test_timeout (DbaTestDatabase *database)
{
  g_autoptr (DbaHealthReport) report = NULL;

  dba_test_health_run (database, "CREATE TABLE heavy AS SELECT n FROM {numbers}");
  tamper (database, "UPDATE sqlite_schema SET sql = 'CREATE TABLE heavy "
                    "(n, x AS (hex(zeroblob(5000000 + n))) NOT NULL)' WHERE name = 'heavy'");
  report = examine (database->connection, (DbaHealthOptions){ .deep = TRUE, .timeout_ms = 1000 });
  assert_sections (report, DBA_SECTION_UNAVAILABLE, "integrity");
}

static void
test_damaged_index (DbaTestDatabase *database)
{
  g_autoptr (DbaConnection) reader = dba_connection_new (database->address);
  g_autoptr (DbaHealthReport) report = NULL;
  g_autoptr (DbaHealthReport) after = NULL;

  tamper (database, "CREATE INDEX \"by id\" ON t (-id);"
                    "UPDATE sqlite_schema SET sql = replace(sql, '-id', '2 * id')");
  report = examine (reader, (DbaHealthOptions){ .deep = TRUE });
  assert_findings (report, "damaged_index|t|by id");
  dba_test_health_run (database, dba_test_health_find (report, "damaged_index")->sql);
  after = examine (reader, (DbaHealthOptions){ .deep = TRUE });
  assert_findings (after, "");
}

typedef struct
{
  DbaProgress progress;
  GCancellable *cancellable;
} Canceller;

static gpointer
cancel_once_begun (gpointer data)
{
  Canceller *self = data;

  while (dba_progress_get_fraction (&self->progress) == 0)
    g_usleep (100);
  g_cancellable_cancel (self->cancellable);

  return NULL;
}

/* A lock that no check can foresee costs one section, and the wait for it can be cancelled. */
static void
test_stuck_check (DbaTestDatabase *database)
{
  g_autoptr (DbaConnection) holder = dba_connection_new (database->address);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (DbaHealthReport) report = NULL;
  g_autoptr (GError) error = NULL;
  Canceller canceller = { .cancellable = cancellable };
  DbaHealthOptions options = { .progress = &canceller.progress };
  GThread *thread = NULL;

  dba_test_health_run (database, "CREATE EXTENSION pg_stat_statements");
  dba_test_execute (holder, "BEGIN");
  dba_test_execute (holder, "LOCK pg_stat_statements");
  report = examine (database->connection, (DbaHealthOptions){ 0 });
  assert_sections (report, DBA_SECTION_UNAVAILABLE, "statements");

  thread = g_thread_new ("canceller", cancel_once_begun, &canceller);
  g_assert_null (dba_health_examine (database->connection, &options, NULL, cancellable, &error));
  g_assert_true (dba_error_is_cancelled (error));
  g_thread_join (thread);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  dba_test_add_database ("/health/faults", DBA_TEST_ENGINES, test_faults);
  dba_test_add_database ("/health/healthy", DBA_TEST_ENGINES, test_healthy);
  dba_test_add_database ("/health/slow-query", DBA_TEST_SERVERS, test_slow_query);
  dba_test_add_database ("/health/blocked", DBA_TEST_SERVERS, test_blocked);
  dba_test_add_database ("/health/long-sessions", DBA_TEST_SERVERS, test_long_sessions);
  dba_test_add_database ("/health/locked-table", DBA_TEST_SERVERS, test_locked_table);
  dba_test_add_database ("/health/unprivileged", DBA_TEST_SERVERS, test_unprivileged);
  dba_test_add_database ("/health/damaged-index", "sqlite", test_damaged_index);
  dba_test_add_database ("/health/timeout", "sqlite", test_timeout);
  dba_test_add_database ("/health/stuck-check", "postgres", test_stuck_check);

  return g_test_run ();
}
