/* Plans from real engines, through the guard. */

#include "support/test-guard.h"

#include "base/dba-json.h"
#include "guard/dba-guard-plan.h"
#include "tools/dba-tool.h"

static DbaPlan *
explain (DbaGuard *guard, const char *sql, gboolean analyze)
{
  g_autoptr (GError) error = NULL;
  DbaPlan *plan = dba_guard_explain_own (guard, &(DbaStatement){ sql }, analyze, NULL, &error);

  g_assert_no_error (error);
  return plan;
}

static const DbaPlanNode *
find_finding (const DbaPlan *plan, DbaPlanFindingKind kind)
{
  g_autofree char *text = dba_plan_to_text (plan, 0);

  for (guint i = 0; i < plan->findings->len; i++)
    if (g_array_index (plan->findings, DbaPlanFinding, i).kind == kind)
      return g_array_index (plan->findings, DbaPlanFinding, i).node;

  g_error ("No %s in:\n%s", dba_plan_finding_kind_get_name (kind), text);
}

static void
test_findings (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("test", database->connection, NULL, NULL);
  gboolean is_mysql = dba_test_database_is (database, "mysql");
  const char *table = is_mysql ? "`big one`" : "\"big one\"";
  g_autofree char *scan = g_strdup_printf ("SELECT * FROM %s AS b WHERE b.k = 7", table);
  g_autofree char *lookup = g_strdup_printf ("SELECT * FROM %s b WHERE b.n = 1111", table);
  g_autofree char *first = g_strdup_printf ("SELECT * FROM %s LIMIT 3", table);
  g_autofree char *sort = g_strdup_printf ("SELECT * FROM %s ORDER BY k", table);
  g_autofree char *repeat =
      g_strdup_printf ("SELECT (SELECT max(b.j) FROM %s b WHERE b.k > t.id) FROM t", table);

  dba_test_execute (database->connection,
                    "CREATE TABLE %s AS SELECT a.id + 10 * b.id + 100 * c.id + 1000 * d.id AS n, "
                    "a.id + 10 * b.id - 10 AS k, c.id AS j FROM t a, t b, t c, t d",
                    table);
  dba_test_execute (database->connection, "CREATE INDEX by_n ON %s (n)", table);
  dba_test_execute (database->connection, "ANALYZE %s %s", is_mysql ? "TABLE" : "", table);

  for (gboolean analyze = FALSE; analyze <= TRUE; analyze++)
    {
      g_autoptr (DbaPlan) scanned = explain (guard, scan, analyze);
      g_autoptr (DbaPlan) looked_up = explain (guard, lookup, analyze);
      g_autoptr (DbaPlan) limited = explain (guard, first, analyze);
      g_autoptr (DbaPlan) sorted = explain (guard, sort, analyze);
      g_autoptr (DbaPlan) repeated = explain (guard, repeat, analyze);
      const DbaPlanNode *node = find_finding (scanned, DBA_PLAN_FINDING_FULL_SCAN);

      g_assert_cmpstr (node->relation, ==, "big one");
      g_assert_cmpstr (node->alias, ==, "b");
      g_assert_cmpint (scanned->analyzed, ==, analyze);
      g_assert_cmpint (scanned->execution_ms > 0, ==, analyze);
      if (analyze)
        g_assert_cmpfloat (isnan (node->rows) ? scanned->rows : node->rows, ==, 100);

      g_assert_true (dba_plan_uses_index (looked_up, "by_n"));
      g_assert_cmpuint (looked_up->findings->len, ==, 0);
      g_assert_cmpuint (limited->findings->len, ==, 0);
      g_assert_cmpint (find_finding (sorted, DBA_PLAN_FINDING_TEMPORARY_SORT)->kind, ==,
                       DBA_PLAN_SORT);
      g_assert_cmpstr (find_finding (repeated, DBA_PLAN_FINDING_REPEATED_SCAN)->relation, ==,
                       "big one");
    }
}

static void
assert_fails (DbaGuard *guard, const char *sql, gboolean analyze, const char *name)
{
  g_autoptr (GError) error = NULL;
  DbaStatement statement = { sql, .timeout_ms = 300 };

  g_assert_null (dba_guard_explain_own (guard, &statement, analyze, NULL, &error));
  g_assert_cmpstr (dba_error_get_name (error), ==, name);
}

static void
test_nothing_is_written (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("test", database->connection, NULL, NULL);
  g_autoptr (DbaPlan) write = NULL;
  g_autoptr (DbaPlan) prefixed = explain (guard, "EXPLAIN ANALYZE SELECT * FROM t;", FALSE);

  g_assert_cmpstr (prefixed->sql, ==, "SELECT * FROM t;");
  g_assert_false (prefixed->analyzed);

  assert_fails (guard, "DELETE FROM t", FALSE, "refused");
  assert_fails (guard, database->engine->endless, TRUE, "timeout");

  dba_test_guard_change (guard, "{'allow_writes': true}");
  assert_fails (guard, "DELETE FROM t", TRUE, "refused");
  assert_fails (guard, "EXPLAIN ANALYZE DELETE FROM t", TRUE, "refused");
  assert_fails (guard, "DELETE FROM t; DELETE FROM t", FALSE, "refused");
  assert_fails (guard, "DROP TABLE t", FALSE, "refused");
  if (dba_test_database_is (database, "postgres"))
    assert_fails (guard, "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone", TRUE,
                  "refused");
  if (dba_test_database_is (database, "sqlite"))
    assert_fails (guard, "PRAGMA table_info(t)", FALSE, "usage");

  write = explain (guard, "EXPLAIN ANALYZE DELETE FROM t WHERE id > 2", FALSE);
  g_assert_false (write->analyzed);
  dba_test_assert_rows (database->connection, "SELECT count(*) FROM t", "10");
}

static DbaToolResult *
call_tool (DbaGuard *guard, DbaToolContext context, const char *sql, gboolean analyze)
{
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (JsonObject) arguments = json_object_new ();
  g_autofree char *text = NULL;

  g_ptr_array_add (guards, guard);
  context.guards = guards;
  dba_json_set_string (arguments, "sql", sql);
  json_object_set_boolean_member (arguments, "analyze", analyze);
  text = dba_json_object_to_string (arguments);
  return dba_tools_run (&context, "explain_query", text, NULL);
}

static gboolean
approve_cb (DbaApproval *approval, char **edited_sql, gpointer edit, GCancellable *cancellable)
{
  *edited_sql = g_strdup (edit);
  return TRUE;
}

#define assert_tool(guard, sql, analyze, part, events, ...)                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (DbaToolResult) got =                                                                \
        call_tool (guard, (DbaToolContext){ __VA_ARGS__ }, sql, analyze);                          \
    g_autofree char *logged = dba_test_guard_take_events (guard);                                  \
    dba_test_assert_holds (got->text, part);                                                       \
    g_assert_cmpstr (logged, ==, events);                                                          \
  }                                                                                                \
  G_STMT_END

static void
test_tool (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  DbaApprover to_payroll = { approve_cb, "SELECT * FROM payroll" };
  DbaApprover to_orders = { approve_cb, "SELECT * FROM orders" };

  assert_tool (guard, "SELECT * FROM t", TRUE, "The statement ran", "read", 0);
  assert_tool (guard, "SELECT * FROM t", TRUE, "Estimates only", "read",
               .forbidding_role = "Guest");
  assert_tool (guard, "SELECT * FROM payroll", FALSE, "scope", "refused", 0);
  assert_tool (guard, "SELECT * FROM staff_totals", FALSE, "scope", "refused", 0);

  dba_test_guard_change (guard, "{'allow_writes': true, 'approve_reads': true}");
  assert_tool (guard, "DELETE FROM t", FALSE, "DELETE", "refused", .approver = &to_orders);
  assert_tool (guard, "SELECT * FROM t", FALSE, "needs approval", "refused", 0);
  assert_tool (guard, "SELECT * FROM t", FALSE, "scope", "approved refused",
               .approver = &to_payroll);
  assert_tool (guard, "SELECT * FROM t", FALSE, " on orders", "approved read",
               .approver = &to_orders);
}

/* The person's copy must hold the value, or the test would prove nothing. */
static void
assert_hidden (DbaGuard *guard, const char *sql, const char *value)
{
  for (gboolean analyze = FALSE; analyze <= TRUE; analyze++)
    {
      g_autoptr (DbaToolResult) result = call_tool (guard, (DbaToolContext){ 0 }, sql, analyze);
      g_autofree char *data = NULL;

      g_assert_cmpstr (result->error_message, ==, NULL);
      data = dba_json_object_to_string (result->data);
      dba_test_assert_holds (data, value);
      dba_test_assert_holds (result->text, "[masked]");
      if (strstr (result->text, value) != NULL)
        g_error ("%s", result->text);
    }
}

static void
test_constant_rows_are_masked (DbaTestDatabase *database)
{
  const char *join = "SELECT 1 FROM members m JOIN leads l ON l.via = m.password WHERE m.id = 1";
  const char *passwords[] = { "KESTREL", "O''x KESTREL", "a\"b\\\\ KESTREL", "KESTREL\\\\",
                              "a\\nKESTREL" };
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);

  for (gsize i = 0; i < G_N_ELEMENTS (passwords); i++)
    {
      dba_test_execute (database->connection, "UPDATE members SET password = '%s'", passwords[i]);
      assert_hidden (guard, join, "KESTREL");
    }

  dba_test_guard_change (guard, "{'exposure': 'schema_only'}");
  assert_hidden (guard, "SELECT 1 FROM members m JOIN leads l ON l.via = m.nick WHERE m.id = 1",
                 "'ash'");
  assert_hidden (guard,
                 "SELECT 1 FROM members m JOIN members o ON o.points > m.points WHERE m.id = 3",
                 "> 40");
}

static void
test_folded_calls_are_masked (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) result = NULL;

  dba_test_execute (database->connection,
                    "CREATE FUNCTION folded_key() RETURNS text IMMUTABLE LANGUAGE sql AS "
                    "'SELECT password FROM members WHERE id = 1'");
  dba_test_guard_change (guard, "{'scope': []}");
  assert_hidden (guard, "SELECT 1 FROM members WHERE nick = folded_key()", "KESTREL");

  result = call_tool (guard, (DbaToolContext){ 0 }, "SELECT password::int FROM members", TRUE);
  dba_test_assert_holds (result->text, "withheld");
  g_clear_pointer (&result, dba_tool_result_unref);

  result =
      call_tool (guard, (DbaToolContext){ 0 }, "SELECT * FROM members WHERE nick = 'elm'", TRUE);
  dba_test_assert_holds (result->text, "= 'elm'");
}

static void
test_sqlite_tree (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaPlan) plan =
      explain (guard,
               "WITH c AS MATERIALIZED (SELECT id FROM t) SELECT * FROM c x CROSS JOIN member_keys "
               "LEFT JOIN leads l ON l.id = x.id WHERE member_keys.id = x.id ORDER BY l.via",
               FALSE);
  g_autoptr (DbaPlan) last = explain (guard, "SELECT max(m.id) FROM members m", FALSE);
  g_autofree char *text = dba_plan_to_text (plan, 0);
  g_autoptr (DbaPlan) shared =
      explain (guard, "SELECT nick FROM members x UNION ALL SELECT via FROM leads x", FALSE);
  g_autofree char *unsure = dba_plan_to_text (shared, 0);

  g_assert_null (strstr (unsure, "members"));
  g_assert_null (strstr (unsure, "leads"));
  g_assert_cmpint (((DbaPlanNode *) last->nodes->pdata[1])->kind, ==, DBA_PLAN_INDEX_SCAN);
  dba_test_assert_holds (text, "#0 Query\n  #1 Temp B-Tree for ORDER BY\n    #2 Nested Loop\n"
                               "      #3 Scan on x\n      #4 Search on members using primary key");
  dba_test_assert_holds (text, "#5 Search on leads l using primary key");
  dba_test_assert_holds (text, "  #6 Materialize on c\n    #7 Scan on t");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/guard/plans/findings", DBA_TEST_ENGINES, test_findings);
  dba_test_add_database ("/guard/plans/no-writes", DBA_TEST_ENGINES, test_nothing_is_written);
  dba_test_add_database ("/guard/plans/tool", "sqlite postgres", test_tool);
  dba_test_add_database ("/guard/plans/constant-rows", "mysql", test_constant_rows_are_masked);
  dba_test_add_database ("/guard/plans/folded-calls", "postgres", test_folded_calls_are_masked);
  dba_test_add_database ("/guard/plans/tree", "sqlite", test_sqlite_tree);

  return g_test_run ();
}
