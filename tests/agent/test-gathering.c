/* An answer's parts on each engine: what they cost the database, and that they are stored whole. */

#include "agent/dba-agent.h"
#include "agent/dba-gathering.h"
#include "base/dba-json.h"
#include "support/test-tools.h"

#define QUESTION "Why is this slow? SELECT id FROM t WHERE id + 0 > 3"

static DbaParts *
gather (DbaGuard *guard, const char *question, const char *role, const char *format)
{
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  DbaChoice choice = { dba_roles_find (role, NULL), dba_answer_formats_find (format, NULL) };
  g_autoptr (DbaRoute) route = dba_route_new (question, &choice, NULL);

  g_ptr_array_add (guards, guard);
  g_ptr_array_add (history,
                   dba_step_new (DBA_STEP_QUESTION, dba_message_new (DBA_MESSAGE_USER, question)));

  return dba_gathering_run (history, "It scans.", route, guards, NULL);
}

static void
test_only_a_choice_measures (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaParts) guessed = gather (guard, QUESTION, NULL, NULL);
  g_autoptr (DbaParts) reader = gather (guard, QUESTION, "developer", "full_analysis");
  g_autoptr (DbaParts) tuner = gather (guard, QUESTION, "query_developer", NULL);
  g_autoptr (DbaParts) checked = gather (guard, "Validate SELECT 1", "query_developer", NULL);

  g_assert_nonnull (guessed->plan);
  g_assert_false (json_object_has_member (checked->metrics, "execution_time_ms"));
  g_assert_false (json_object_has_member (guessed->metrics, "execution_time_ms"));
  g_assert_false (json_object_has_member (reader->metrics, "execution_time_ms"));
  g_assert_null (reader->samples);
  g_assert_cmpfloat (dba_json_get_double (tuner->metrics, "execution_time_ms", -1), >=, 0);

  /* MySQL's plans count each table's rows, and not the statement's. */
  if (!dba_test_database_is (database, "mysql"))
    g_assert_cmpfloat (dba_json_get_double (tuner->metrics, "row_count", -1), ==, 7);
}

static void
test_a_write_is_not_measured (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaParts) parts = NULL;

  dba_test_guard_change (guard, "{'allow_writes': true}");
  parts = gather (guard, "Optimize DELETE FROM t", "database_admin", NULL);

  g_assert_cmpuint (g_strv_length (parts->warnings), ==, 1);
  dba_test_assert_rows (database->connection, "SELECT count(*) FROM t", "10");
}

static void
test_no_approval_is_needed (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaParts) parts = NULL;

  dba_test_guard_change (guard, "{'approve_reads': true}");
  parts = gather (guard, QUESTION, NULL, "full_analysis");

  g_assert_false (g_file_test (dba_guard_get_audit_path (guard), G_FILE_TEST_EXISTS));
  g_assert_nonnull (parts->documentation);
  dba_test_assert_holds (parts->warnings[0], "no plan, because each query");
  dba_test_assert_holds (parts->warnings[1], "no sample rows, because each query");
}

static void
test_stored (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaParts) parts = gather (guard, QUESTION, NULL, "full_analysis");
  g_autoptr (JsonObject) object = dba_parts_to_json (parts);
  g_autofree char *text = dba_json_object_to_string (object);
  g_autoptr (JsonObject) parsed = dba_json_parse_object (text, -1, NULL);
  g_autoptr (DbaParts) restored = dba_parts_from_json (parsed);

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *before = dba_parts_dup_markdown (parts, set->components);
      g_autofree char *after = dba_parts_dup_markdown (restored, set->components);

      g_assert_cmpint (before == NULL, ==, (set->components & DBA_COMPONENTS_ROWS) != 0);
      g_assert_cmpstr (after, ==, before);
    }
}

static void
expect_tables (DbaGuard *guard, const char *question, const char *listed, const char *absent)
{
  g_autoptr (GPtrArray) history = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (DbaAgent) agent = NULL;
  const DbaStep *answer = NULL;

  g_ptr_array_add (guards, guard);
  agent = dba_agent_new (NULL, guards, &(DbaLimits){ 0 });
  g_assert_true (dba_agent_ask (agent, &(DbaTurn){ history, question }, NULL, NULL));
  answer = history->pdata[history->len - 1];

  dba_test_assert_holds (answer->message->text, listed);
  dba_test_assert_holds (answer->parts->schema_context, listed);
  dba_test_assert_lacks (answer->message->text, absent);
  dba_test_assert_lacks (answer->parts->schema_context, absent);
}

static void
test_one_schema (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);

  dba_test_execute (database->connection, "CREATE SCHEMA billing");
  dba_test_execute (database->connection, "CREATE TABLE billing.dues (id int)");
  dba_test_guard_change (guard, "{'scope': ['billing.*', 'customers']}");
  dba_catalog_unref (dba_guard_load_catalog (guard, TRUE, NULL, NULL));

  expect_tables (guard, "What tables are in billing?", "dues", "customers");
  expect_tables (guard, "What tables are available in the public schema?", "customers", "dues");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/gathering/measures", DBA_TEST_ENGINES, test_only_a_choice_measures);
  dba_test_add_database ("/gathering/write", DBA_TEST_ENGINES, test_a_write_is_not_measured);
  dba_test_add_database ("/gathering/approval", "sqlite", test_no_approval_is_needed);
  dba_test_add_database ("/gathering/one-schema", "postgres", test_one_schema);
  dba_test_add_database ("/gathering/stored", DBA_TEST_ENGINES, test_stored);

  return g_test_run ();
}
