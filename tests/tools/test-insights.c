#include "base/dba-json.h"
#include "knowledge/dba-summaries.h"
#include "support/test-tools.h"

#include <sqlite3.h>

/* Each fault stands beside a look-alike that is none. */
static const char *const office[] = {
  "grades (id int PRIMARY KEY, label text)",
  "departments (id int PRIMARY KEY, title text, floor int, budget double precision, "
  "floor_area double precision, total_weight double precision, fee decimal(8, 2))",
  "people (id int PRIMARY KEY, department_id int, grade_id int, email text, password text, "
  "pin_hash text, password_changed_at date, token_count int, hired_on varchar(10), "
  "FOREIGN KEY (department_id) REFERENCES departments (id), "
  "FOREIGN KEY (grade_id) REFERENCES grades (id))",
  "roles (id int PRIMARY KEY, label text)",
  "people_roles (holder int, role_id int, PRIMARY KEY (holder, role_id), "
  "FOREIGN KEY (holder) REFERENCES people (id), FOREIGN KEY (role_id) REFERENCES roles (id))",
  "approvals (id int PRIMARY KEY, signer int, subject_type text, subject_id int, "
  "FOREIGN KEY (signer) REFERENCES people (id))",
  "login_history (who int, FOREIGN KEY (who) REFERENCES people (id))",
  "desks (id int PRIMARY KEY, department_id varchar(9), tag1 text, tag2 text, tag3 text)",
  "weather (day date PRIMARY KEY, sha1 text, addr1 int, addr2 int, addr3 int)",
};

static const struct
{
  const char *kind, *places, *engines;
} concerns[] = {
  { "credential", "people.password" },
  { "protected_credential", "people.pin_hash" },
  { "personal_data", "people.email" },
  { "access_control", "people_roles roles" },
  { "no_primary_key", "login_history" },
  { "broken_key", "" },
  { "mistyped_key", "desks.department_id" },
  { "undeclared_key", "desks.department_id" },
  { "money_in_float", "departments.budget" },
  { "no_transactions", "" },
  { "unindexed_key", "login_history.who people.department_id people.grade_id people_roles.role_id",
    "sqlite postgres" },
  { "unindexed_key", "", "mysql" },
  { "time_in_text", "people.hired_on", "postgres mysql" },
  { "time_in_text", "", "sqlite" },
  { "polymorphic_key", "approvals.subject_type.subject_id" },
  { "repeated_columns", "desks.tag1.tag2.tag3" },
  { "wide_table", "" },
};

static DbaGuard *
open_office (DbaTestDatabase *database)
{
  dba_test_execute (database->connection, "DROP TABLE t");
  for (gsize i = 0; i < G_N_ELEMENTS (office); i++)
    dba_test_execute (database->connection, "CREATE TABLE %s", office[i]);
  dba_test_execute (database->connection, "CREATE INDEX by_signer ON approvals (signer)");

  return dba_guard_new ("office", database->connection, NULL, NULL);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* In alphabetical order. */
static char *
list_places (const DbaToolResult *result, const char *kind)
{
  JsonArray *found = dba_json_get_array (result->data, "concerns");
  g_autoptr (GPtrArray) list = g_ptr_array_new_with_free_func (g_free);
  JsonArray *places = NULL;

  for (guint i = 0; i < dba_json_array_get_length (found); i++)
    if (g_str_equal (dba_json_get_string (dba_json_array_get_object (found, i), "kind"), kind))
      places = dba_json_get_array (dba_json_array_get_object (found, i), "places");

  for (guint i = 0; i < dba_json_array_get_length (places); i++)
    {
      JsonObject *place = dba_json_array_get_object (places, i);
      g_auto (GStrv) names = dba_json_dup_strv (place, "columns");
      g_autofree char *columns = names != NULL && *names ? g_strjoinv (".", names) : NULL;

      g_ptr_array_add (list, g_strjoin (".", dba_json_get_string (place, "table"), columns, NULL));
    }
  g_ptr_array_sort (list, compare_texts);
  g_ptr_array_add (list, NULL);

  return g_strjoinv (" ", (GStrv) list->pdata);
}

static void
assert_places (const DbaToolResult *result, const char *kind, const char *expected)
{
  g_autofree char *places = list_places (result, kind);

  if (!g_str_equal (places, expected))
    dba_test_report ("%s: “%s”, and not “%s”", kind, places, expected);
}

static void
test_concerns (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_office (database);
  g_autoptr (DbaToolResult) result = dba_test_call (
      guard, "database_insights", "{`query`: `How do Departments relate to an approval?`}");
  g_autofree char *parts = dba_json_object_to_string (dba_json_get_object (result->data, "tables"));

  for (gsize i = 0; i < G_N_ELEMENTS (concerns); i++)
    if (concerns[i].engines == NULL || strstr (concerns[i].engines, database->engine->id) != NULL)
      assert_places (result, concerns[i].kind, concerns[i].places);

  g_assert_cmpstr (parts, ==,
                   "{\"hub\":[\"people\"],\"link\":[\"people_roles\"],"
                   "\"lookup\":[\"grades\",\"roles\"],\"history\":[\"login_history\"],"
                   "\"ordinary\":[\"departments\",\"approvals\",\"desks\"],"
                   "\"alone\":[\"weather\"],\"view\":[]}");
  dba_test_assert_holds (result->text, "from `departments` to `approvals`:\n\n"
                                       "- `people.department_id` → `departments.id`\n"
                                       "- `approvals.signer` → `people.id`\n");
}

static void
test_faults_of_one_engine (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("one", database->connection, NULL, NULL);
  g_autoptr (GString) columns = g_string_new ("id bigint PRIMARY KEY");
  g_autoptr (DbaToolResult) result = NULL;
  gboolean is_sqlite = dba_test_database_is (database, "sqlite");
  gboolean is_mysql = dba_test_database_is (database, "mysql");

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (columns, ", c%ux int", i);
  dba_test_execute (database->connection, "CREATE TABLE sheets (%s)", columns->str);
  dba_test_execute (database->connection, "CREATE TABLE cells (sheet_id int, gone int %s) %s",
                    is_sqlite ? "REFERENCES nowhere (id)" : "", is_mysql ? "ENGINE = MyISAM" : "");

  result = dba_test_call (guard, "database_insights", "{}");
  assert_places (result, "wide_table", "sheets");
  assert_places (result, "mistyped_key", is_sqlite ? "" : "cells.sheet_id");
  assert_places (result, "broken_key", is_sqlite ? "cells.gone" : "");
  assert_places (result, "no_transactions", is_mysql ? "cells" : "");
}

static void
test_scope (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_office (database);
  g_autoptr (DbaToolResult) before = dba_test_call (guard, "database_insights", "{}");
  g_autoptr (DbaToolResult) after = NULL;
  g_autofree char *data = NULL;

  dba_test_assert_holds (before->text, "people");
  dba_test_guard_change (guard, "{'scope': ['approvals', 'departments'], 'description': 'Ours'}");
  after = dba_test_call (guard, "database_insights", "{`query`: `people, approvals, departments`}");
  data = dba_json_object_to_string (after->data);
  dba_test_assert_holds (after->text, "\nOurs\n");
  dba_test_assert_holds (after->text, "No keys lead from");
  dba_test_assert_lacks (after->text, "people");
  dba_test_assert_lacks (data, "people");
  assert_places (after, "broken_key", "");
}

/* Of every SQLite connection in this process. */
static int n_statements;

static int
count_cb (unsigned int event, void *unused, void *statement, void *sql)
{
  g_atomic_int_inc (&n_statements);
  return 0;
}

static int
trace_cb (sqlite3 *db, char **message, const void *api)
{
  return sqlite3_trace_v2 (db, SQLITE_TRACE_STMT, count_cb, NULL);
}

static void
test_runs_no_query (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_office (database);
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (guard, FALSE, NULL, NULL);
  g_autoptr (DbaSummaries) first = NULL;
  g_autoptr (DbaSummaries) second = NULL;
  g_autoptr (DbaToolResult) result = NULL;

  g_atomic_int_set (&n_statements, 0);
  result = dba_test_call (guard, "database_insights", "{`query`: `Are the people safe?`}");
  dba_test_assert_holds (result->text, "people.password");
  first = dba_summaries_load (guard, catalog);
  second = dba_summaries_load (guard, catalog);
  g_assert_true (first == second);
  dba_tool_result_unref (dba_test_call (guard, "data_dictionary", "{}"));
  g_assert_cmpint (g_atomic_int_get (&n_statements), ==, 0);

  dba_tool_result_unref (dba_test_call_with_sql (guard, "query", "SELECT 1"));
  g_assert_cmpint (g_atomic_int_get (&n_statements), >, 0);
}

static void
test_budget (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = open_office (database);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (DbaToolResult) dictionary = NULL;
  const gsize budgets[] = { 24000, 6000 };

  dba_test_execute (database->connection, "BEGIN");
  for (guint i = 0; i < 2000; i++)
    dba_test_execute (database->connection,
                      "CREATE TABLE quarterly_ledger_of_the_branch_%u (department_id text, "
                      "email text, api_key text, price real, signer REFERENCES people (id))",
                      i);
  dba_test_execute (database->connection, "COMMIT");

  g_ptr_array_add (guards, guard);
  for (gsize i = 0; i < G_N_ELEMENTS (budgets); i++)
    {
      g_autoptr (DbaToolResult) result =
          dba_tools_run (&(DbaToolContext){ guards, .max_bytes = budgets[i] }, "database_insights",
                         "{\"query\": \"Is quarterly_ledger_of_the_branch_1999 sound?\"}", NULL);

      g_assert_cmpuint (strlen (result->text), <=, budgets[i]);
      dba_test_assert_holds (result->text, "- `quarterly_ledger_of_the_branch_1999.api_key`");
      dba_test_assert_holds (result->text, "### Numbered columns");
      dba_test_assert_lacks (result->text, "cut for length");
    }

  dictionary = dba_test_call (guard, "data_dictionary", "{}");
  g_assert_cmpuint (strlen (dictionary->text), <, 25000);
  dba_test_assert_holds (dictionary->text, "of 2009 tables fit here");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  sqlite3_auto_extension ((void (*) (void)) trace_cb);
  dba_test_add_database ("/insights/concerns", DBA_TEST_ENGINES, test_concerns);
  dba_test_add_database ("/insights/one-engine", DBA_TEST_ENGINES, test_faults_of_one_engine);
  dba_test_add_database ("/insights/scope", "sqlite", test_scope);
  dba_test_add_database ("/insights/runs-no-query", "sqlite", test_runs_no_query);
  dba_test_add_database ("/insights/budget", "sqlite", test_budget);

  return g_test_run ();
}
