#include "base/dba-json.h"
#include "guard/dba-guard-validate.h"
#include "support/test-tools.h"

typedef enum
{
  VALID,
  WRONG,
  REFUSED,
} Verdict;

static const struct
{
  const char *sql;
  Verdict verdict;
  const char *said;    /* part of what the model reads, or NULL */
  const char *engines; /* NULL for all */
} cases[] = {
  { "SELECT name FROM customers WHERE id = 1", VALID, "It was not run" },
  { "-- note\nWITH o AS (SELECT * FROM orders) SELECT count(*) FROM o;\n", VALID },
  { "SELECT 'it''s \\\\' FROM customers", VALID },
  { "SELECT * FROM orders WHERE id = :id AND status = :state LIMIT :n OFFSET :m", VALID },
  { "SELECT * FROM orders LIMIT ?, ?", VALID, NULL, "sqlite mysql" },
  { "SELECT (ARRAY[1, 2])[1 :id] FROM orders WHERE id = $1", VALID, NULL, "postgres" },
  { "EXPLAIN SELECT * FROM orders", VALID },
  { "EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM orders", VALID, NULL, "postgres" },
  { "SHOW COLUMNS FROM orders", VALID, NULL, "mysql" },
  { "SELECT total / (id - id) FROM orders", VALID },
  { "SELECT 1 AS from", VALID, NULL, "postgres" },
  { "DELETE FROM orders", VALID },
  { "UPDATE orders SET total = 0 WHERE id > 1", VALID },
  { "INSERT INTO t (id) SELECT id + 100 FROM orders", VALID },

  { "SELECT nmae FROM customers", WRONG, "customers.name" },
  { "SELECT nmae FROM customers WHERE id = :id", WRONG, "nmae" },
  { "EXPLAIN SELECT nmae FROM customers", WRONG, "nmae" },
  { "SELECT id FROM customers JOIN orders ON customer_id = customers.id", WRONG, "ambiguous" },
  { "SELECT * FROM orders WHERE", WRONG, "not valid" },
  { "SELECT count( FROM orders", WRONG },
  { "SELECT 'open FROM orders", WRONG },
  { "SELEC * FROM orders", WRONG, "Did you mean SELECT?" },
  { "SELECT * FROM orders WHERE count(*) > 1", WRONG },
  { "SELECT * FROM orders WHERE total = status", WRONG, "operator", "postgres" },
  { "UPDATE orders SET totl = 0", WRONG, "totl" },
  { "DELETE FROM orders WHERE stat = 'x'", WRONG, "stat" },
  { "INSERT INTO t (id) VALUES (1, 2)", WRONG },

  { "DROP TABLE orders", REFUSED, "cannot be validated" },
  { "SELECT 1; DELETE FROM orders", REFUSED },
  { "SELECT order_score(1)", REFUSED, NULL, "postgres mysql" },
  { "SELECT * FROM payroll", REFUSED, "in scope" },
  { "SELECT remrk FROM staff_costs", REFUSED, "out of scope" },
  { "UPDATE orders SET total = (SELECT salry FROM payroll)", REFUSED, "in scope" },
};

static void
test_verdicts (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);

  /* Nobody is there to approve, and writes are not allowed. */
  dba_test_guard_change (guard, "{'approve_reads': true}");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (DbaToolResult) result = NULL;
      g_autofree char *events = NULL;
      gboolean valid = cases[i].verdict == VALID;

      if (cases[i].engines != NULL && strstr (cases[i].engines, database->engine->id) == NULL)
        continue;

      result = dba_test_call_with_sql (guard, "validate_query", cases[i].sql);
      events = dba_test_guard_take_events (guard);
      if (dba_json_get_boolean (result->data, "valid", !valid) != valid
          || json_object_get_null_member (result->data, "error") != valid
          || g_strcmp0 (result->error_code, cases[i].verdict == REFUSED ? "refused" : NULL) != 0
          || !g_str_has_prefix (events, cases[i].verdict == REFUSED ? "refused" : "validated")
          || strstr (result->text, cases[i].said ?: "") == NULL)
        dba_test_report ("%s: %s (%s)", cases[i].sql, result->text, events);
      g_assert_cmpstr (dba_json_get_string (result->data, "dialect"), ==, database->engine->id);
    }

  dba_test_assert_rows (database->connection, "SELECT count(*) FROM orders WHERE total > 0", "10");
  dba_test_assert_rows (database->connection, "SELECT count(*) FROM t", "10");
}

/* Either would outlast the test if it ran. */
static void
test_runs_nothing (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  const char *from = "FROM t a, t b, t c, t d, t e, t f, t g, t h, t i, t j, t k "
                     "WHERE a.id + b.id + c.id + d.id + e.id + f.id + g.id + h.id + i.id + j.id "
                     "+ k.id = 0";
  g_autofree char *read = g_strdup_printf ("SELECT 1 WHERE (SELECT count(*) %s) = 0", from);
  g_autofree char *write =
      g_strdup_printf ("DELETE FROM orders WHERE id = (SELECT count(*) %s)", from);
  g_autoptr (GError) error = NULL;

  dba_guard_validate (guard, read, FALSE, NULL, &error);
  g_assert_no_error (error);
  dba_guard_validate (guard, write, FALSE, NULL, &error);
  g_assert_no_error (error);
}

static void
test_reveals_nothing (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) hidden =
      dba_test_call_with_sql (guard, "validate_query", "DELETE FROM payroll WHERE salry > 0");
  g_autoptr (DbaToolResult) absent =
      dba_test_call_with_sql (guard, "validate_query", "DELETE FROM payrull WHERE salry > 0");
  g_autoptr (DbaToolResult) quoting = dba_test_call_with_sql (
      guard, "validate_query",
      "SELECT extractvalue('<a/>', concat('~', (SELECT email FROM customers WHERE id = 1)))");
  g_autoptr (GString) text = g_string_new (absent->text);

  g_string_replace (text, "payrull", "payroll", 0);
  g_assert_cmpstr (hidden->text, ==, text->str);
  dba_test_assert_lacks (quoting->text, "okafor");
}

static void
test_without_a_scope (DbaTestDatabase *database)
{
  static const char *const of_no_table[] = { "SELECT * FROM nowhere", "DELETE FROM nowhere" };
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (GError) error = NULL;
  g_autofree char *log = NULL;

  g_assert_true (dba_guard_validate (guard, "SELECT salary FROM payroll", TRUE, NULL, NULL));
  g_assert_true (dba_guard_validate (guard, "DELETE FROM payroll", TRUE, NULL, NULL));
  g_assert_false (
      dba_guard_validate (guard, "/* é */ SELECT salry FROM payroll", TRUE, NULL, &error));
  g_assert_error (error, DBA_ERROR, DBA_ERROR_QUERY);
  g_assert_cmpint (dba_error_get_position (error), ==,
                   dba_test_database_is (database, "mysql") ? 0 : 16);

  dba_guard_set_policy (guard, &(DbaPolicy){ 0 });
  for (gboolean by_person = FALSE; by_person <= TRUE; by_person++)
    for (gsize i = 0; i < G_N_ELEMENTS (of_no_table); i++)
      {
        g_clear_error (&error);
        dba_guard_validate (guard, of_no_table[i], by_person, NULL, &error);
        g_assert_error (error, DBA_ERROR, DBA_ERROR_QUERY);
      }

  g_file_get_contents (dba_guard_get_audit_path (guard), &log, NULL, NULL);
  dba_test_assert_holds (log, "\"actor\":\"person\",\"event\":\"validated\",\"sql\":\"DELETE");
  dba_test_assert_rows (database->connection, "SELECT count(*) FROM payroll", "3");
}

static void
test_fetch_row (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) first =
      dba_test_call_with_sql (guard, "fetch_row", "SELECT city, email FROM customers ORDER BY id");
  g_autoptr (DbaToolResult) none =
      dba_test_call_with_sql (guard, "fetch_row", "SELECT * FROM customers WHERE id = 99");
  g_autoptr (DbaToolResult) write =
      dba_test_call_with_sql (guard, "fetch_row", "DELETE FROM orders");
  g_autofree char *row = dba_test_show_rows (first->rows);

  g_assert_cmpstr (row, ==, "Lisbon|mira.okafor@example.com");
  dba_test_assert_holds (first->text, "| Lisbon | [masked:");
  dba_test_assert_holds (first->text, "there are more");
  g_assert_true (dba_json_get_boolean (first->data, "found", FALSE));
  g_assert_false (dba_json_get_boolean (none->data, "found", TRUE));
  g_assert_cmpstr (write->error_code, ==, "refused");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/validate/verdicts", DBA_TEST_ENGINES, test_verdicts);
  dba_test_add_database ("/validate/runs-nothing", DBA_TEST_ENGINES, test_runs_nothing);
  dba_test_add_database ("/validate/reveals-nothing", DBA_TEST_ENGINES, test_reveals_nothing);
  dba_test_add_database ("/validate/without-a-scope", DBA_TEST_ENGINES, test_without_a_scope);
  dba_test_add_database ("/fetch-row", DBA_TEST_ENGINES, test_fetch_row);

  return g_test_run ();
}
