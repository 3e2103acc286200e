/* apply_ddl, on real engines. */

#include "base/dba-json.h"
#include "guard/dba-guard-index.h"
#include "support/test-tuning.h"

#define BY_SHOP "SELECT * FROM sales WHERE shop = 7"
#define INDEX "CREATE INDEX by_shop ON sales (shop)"
#define ALLOWED "{'allow_writes': true, 'allow_ddl': 'on'}"

typedef struct
{
  DbaGuard *guard;
  gboolean declines;
  const char *policy; /* the person makes this change while deciding */
  char *seen;
} Person;

static gboolean
ask_cb (DbaApproval *approval, char **edited_sql, gpointer data, GCancellable *cancellable)
{
  Person *self = data;

  g_assert_cmpint (approval->kind, ==, DBA_APPROVAL_INDEX);
  g_free (self->seen);
  self->seen = g_strdup (approval->sql);
  *edited_sql = g_strdup ("DROP TABLE sales");
  if (self->policy != NULL)
    dba_test_guard_change (self->guard, self->policy);

  return !self->declines;
}

static DbaToolResult *
apply (DbaGuard *guard, const DbaApprover *approver, const char *index)
{
  return dba_test_run_tool (guard, approver, NULL, "apply_ddl", "sql", index, NULL);
}

static void
assert_indexes (DbaTestDatabase *database, const char *table, const char *expected)
{
  g_autofree char *indexes = dba_test_list_indexes (database, table);

  g_assert_cmpstr (indexes, ==, expected);
}

static const struct
{
  const char *policy;
  gboolean declines;
  const char *meanwhile, *text, *events;
} gates[] = {
  { "{}", FALSE, NULL, "may not create indexes", "refused" },
  { "{'allow_writes': true}", FALSE, NULL, "may not create indexes", "refused" },
  { "{'allow_writes': false, 'allow_ddl': 'on'}", FALSE, NULL, "may not create", "refused" },
  { "{'allow_writes': true, 'allow_ddl': 'yes'}", FALSE, NULL, "may not create", "refused" },
  { "{'allow_writes': true, 'allow_ddl': 'dry-run'}", FALSE, NULL, "Dry run", NULL },
  { ALLOWED, TRUE, NULL, "not approved", "declined" },
  { ALLOWED, FALSE, "{'allow_ddl': 'dry-run'}", "may not create", "approved refused" },
  { ALLOWED, FALSE, "{'scope': ['buyers']}", "not among the tables", "approved refused" },
};

static void
test_gates (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaToolResult) unasked = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (gates); i++)
    {
      Person person = { guard, gates[i].declines, gates[i].meanwhile };
      g_autoptr (DbaToolResult) result = NULL;
      g_autofree char *events = NULL;

      dba_test_guard_change (guard, gates[i].policy);
      result = apply (guard, &(DbaApprover){ ask_cb, &person }, INDEX);
      events = gates[i].events != NULL ? dba_test_guard_take_events (guard) : NULL;
      dba_test_assert_holds (result->text, gates[i].text);
      g_assert_cmpstr (events, ==, gates[i].events);
      g_free (person.seen);
    }

  dba_test_guard_change (guard, "{'scope': []}");
  unasked = apply (guard, NULL, INDEX);
  dba_test_assert_holds (unasked->text, "nobody to ask");
  assert_indexes (database, "sales", "");
}

static void
test_build (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  Person person = { guard };
  g_autoptr (DbaToolResult) result = NULL;
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autoptr (DbaPlan) after = NULL;
  g_autofree char *events = NULL;
  JsonObject *built = NULL;

  dba_test_guard_change (guard, ALLOWED);
  result = dba_test_run_tool (guard, &(DbaApprover){ ask_cb, &person }, NULL, "apply_ddl", "sql",
                              INDEX, "query", BY_SHOP, NULL);
  dba_test_assert_holds (result->text, "Measured: ");
  g_assert_cmpstr (person.seen, ==, result->sql);
  dba_test_assert_holds (person.seen, dba_test_database_is (database, "postgres") ? "CONCURRENTLY"
                                      : dba_test_database_is (database, "mysql")  ? "LOCK=NONE"
                                                                                  : INDEX);
  g_free (person.seen);
  assert_indexes (database, "sales", "by_shop");

  events = dba_test_guard_take_events (guard);
  g_assert_cmpstr (events, ==, "read approved read committed read");
  catalog = dba_connection_dup_catalog (database->connection);
  g_assert_cmpuint (dba_catalog_get_table (catalog, NULL, "sales")->indexes->len, ==,
                    dba_test_database_is (database, "sqlite") ? 1 : 2);

  built = dba_json_get_object (dba_json_get_object (result->data, "tab"), "built");
  after = dba_plan_from_json (dba_json_get_object (built, "after"), NULL);
  g_assert_true (dba_plan_uses_index (after, "by_shop"));
  g_assert_false (dba_plan_uses_index (after, "by_sho"));
}

/* The servers quote the value that repeats. */
static void
test_failure (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaToolResult) result = NULL;
  g_autofree char *log = NULL;

  dba_test_guard_change (guard, ALLOWED);
  result = apply (guard, dba_test_get_agreeing (), "CREATE UNIQUE INDEX i ON buyers (password)");
  g_assert_cmpstr (result->error_code, ==, "query");
  g_assert_null (strcasestr (result->text, "kestrel"));
  assert_indexes (database, "buyers", "");

  g_assert_true (g_file_get_contents (dba_guard_get_audit_path (guard), &log, NULL, NULL));
  dba_test_assert_holds (log, "\"failed\"");

  if (dba_test_database_is (database, "postgres"))
    {
      g_autoptr (DbaToolResult) unfit =
          apply (guard, dba_test_get_agreeing (), "CREATE INDEX ON buyers ((password || now()))");

      dba_test_assert_holds (unfit->text, "IMMUTABLE");
    }
}

static void
test_earlier_invalid_index (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaToolResult) same_name = NULL;
  g_autoptr (DbaToolResult) other_name = NULL;

  g_assert_null (dba_test_run (
      database->connection, DBA_SESSION_OWN,
      &(DbaStatement){ "CREATE UNIQUE INDEX CONCURRENTLY by_shop ON sales (shop)" }, NULL, NULL));
  dba_test_guard_change (guard, ALLOWED);

  same_name = apply (guard, dba_test_get_agreeing (), INDEX);
  dba_test_assert_holds (same_name->text, "is taken");
  other_name = dba_test_run_tool (guard, NULL, NULL, "propose_index", "query", BY_SHOP, NULL);
  dba_test_assert_holds (other_name->text, "sales (shop)");
  assert_indexes (database, "sales", "by_shop");
}

static void
hold_table (DbaTestDatabase *database)
{
  dba_test_execute (database->connection, "BEGIN");
  dba_test_execute (database->connection, "UPDATE sales SET flag = 9 WHERE id = 1");
}

/* On PostgreSQL the transaction that held the build up holds its clearing up too. */
static void
test_lock_wait (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  gboolean is_postgres = dba_test_database_is (database, "postgres");
  g_autoptr (DbaToolResult) result = NULL;

  dba_test_guard_change (guard, "{'allow_writes': true, 'allow_ddl': 'on', 'timeout_ms': 1500}");
  hold_table (database);
  result = apply (guard, dba_test_get_agreeing (), INDEX);
  dba_test_execute (database->connection, "ROLLBACK");

  dba_test_assert_holds (result->text, is_postgres
                                           ? "run: DROP INDEX CONCURRENTLY IF EXISTS public.by_shop"
                                           : "An open transaction");
  assert_indexes (database, "sales", is_postgres ? "by_shop" : "");
}

typedef struct
{
  DbaGuard *guard;
  GCancellable *cancellable;
} Builder;

static gpointer
build_thread (gpointer data)
{
  Builder *self = data;

  return dba_test_run_tool (self->guard, dba_test_get_agreeing (), self->cancellable, "apply_ddl",
                            "sql", INDEX, NULL);
}

static void
test_cancel (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaConnection) writer = dba_connection_new (database->address);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Builder builder = { guard, cancellable };
  g_autoptr (DbaToolResult) result = NULL;
  g_autofree char *phase = NULL;
  GThread *thread = NULL;
  double fraction = 0;

  dba_test_guard_change (guard, ALLOWED);
  hold_table (database);
  thread = g_thread_new ("build", build_thread, &builder);
  dba_test_await_rows (database->connection,
                       "SELECT phase FROM pg_stat_progress_create_index "
                       "WHERE datname = current_database()",
                       "waiting for writers before build");
  phase = dba_guard_read_index_progress (guard, "public", "sales", &fraction, NULL);
  g_assert_cmpstr (phase, ==, "waiting for writers before build");
  dba_test_execute (writer, "INSERT INTO sales (id) VALUES (0)");

  g_cancellable_cancel (cancellable);
  dba_test_await_rows (database->connection,
                       "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
                       "AND query LIKE 'DROP INDEX%'",
                       "1");
  dba_test_execute (database->connection, "ROLLBACK");
  result = g_thread_join (thread);
  g_assert_cmpstr (result->error_code, ==, "cancelled");
  assert_indexes (database, "sales", "");
}

static void
test_blocking_build (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  g_autoptr (DbaToolResult) proposed = NULL;
  g_autoptr (DbaToolResult) built = NULL;

  dba_test_execute (database->connection, "CREATE TABLE parts (id INTEGER) %s",
                    dba_test_database_is (database, "mysql") ? "ENGINE = MyISAM"
                                                             : "PARTITION BY RANGE (id)");
  dba_test_guard_change (guard, ALLOWED);
  proposed = dba_test_run_tool (guard, NULL, NULL, "propose_index", "sql",
                                "CREATE INDEX i ON parts (id)", NULL);
  dba_test_assert_holds (proposed->text, "Writes to “parts” wait");

  built = apply (guard, dba_test_get_agreeing (), "CREATE INDEX i ON parts (id)");
  dba_test_assert_holds (built->text, "claim no gain");
  assert_indexes (database, "parts", "i");
}

static void
test_stored_policy (void)
{
  g_autoptr (JsonObject) released = dba_json_parse_object ("{\"allow_writes\": true}", -1, NULL);
  g_autoptr (DbaPolicy) policy = dba_policy_from_json (released);

  g_assert_cmpint (policy->allow_ddl, ==, DBA_DDL_OFF);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/tools/build/stored-policy", test_stored_policy);
  dba_test_add_database ("/tools/build/gates", "sqlite postgres", test_gates);
  dba_test_add_database ("/tools/build/approved", DBA_TEST_ENGINES, test_build);
  dba_test_add_database ("/tools/build/failure", DBA_TEST_ENGINES, test_failure);
  dba_test_add_database ("/tools/build/earlier-invalid", "postgres", test_earlier_invalid_index);
  dba_test_add_database ("/tools/build/lock-wait", DBA_TEST_SERVERS, test_lock_wait);
  dba_test_add_database ("/tools/build/cancel", "postgres", test_cancel);
  dba_test_add_database ("/tools/build/blocking", DBA_TEST_SERVERS, test_blocking_build);

  return g_test_run ();
}
