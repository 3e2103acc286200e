/* compare_queries, on real engines; and the judging of rows and times by itself. */

#include "base/dba-json.h"
#include "db/dba-comparison.h"
#include "support/test-tuning.h"

#define FLAGS "SELECT id % 2 AS odd, id FROM t "
#define OTHER_EVENS "SELECT id % 2 AS odd, id * (id % 2) FROM t "
#define STARRED "SELECT b.* FROM t a, (SELECT 1 AS id, id AS n FROM t) b WHERE a.id = b.n "
#define BELOW "1.234567890124999e0"
#define ABOVE "1.234567890125001e0"
#define TWO_ROWS(first, second) "SELECT " first " UNION ALL SELECT " second

static DbaToolResult *
compare (DbaGuard *guard, const char *original, const char *rewrite)
{
  return dba_test_run_tool (guard, NULL, NULL, "compare_queries", "sql", original, "rewrite",
                            rewrite, NULL);
}

static const struct
{
  const char *engines, *original, *rewrite, *reason;
} pairs[] = {
  { NULL, "SELECT id FROM t", "SELECT id FROM t ORDER BY id DESC", "same_rows" },
  { NULL, "SELECT 1.50", "SELECT 1.5", "same_rows" },
  { NULL, "SELECT 100", "SELECT 1e2", "same_rows" },
  { NULL, "SELECT 9007199254740993", "SELECT 9007199254740992", "other_rows" },
  { NULL, "SELECT NULL", "SELECT ''", "other_rows" },
  { NULL, "SELECT 1", "SELECT '1'", "other_rows" },
  { NULL, "SELECT 'ab', 'c'", "SELECT 'a', 'bc'", "other_rows" },
  { NULL, "SELECT id % 2 FROM t", "SELECT DISTINCT id % 2 FROM t", "other_rows" },
  { NULL, "SELECT id / 6 > 0 FROM t WHERE id IN (1, 2)", "SELECT id < 0 FROM t WHERE id = 1",
    "other_rows" },
  { NULL, "SELECT id FROM t", "SELECT id, 1 FROM t", "other_columns" },
  { NULL, "SELECT id FROM t WHERE id < 0", "SELECT id FROM t WHERE id > 99", "empty" },
  { NULL, "SELECT id FROM t ORDER BY id", "SELECT id FROM t ORDER BY -id DESC", "same_order" },
  { NULL, "SELECT id FROM t ORDER BY id", "SELECT id FROM t", "unordered" },
  { NULL, "SELECT id FROM t ORDER BY 1", "SELECT id FROM t ORDER BY 1 DESC", "other_order" },
  { NULL, "SELECT id, rank() OVER (ORDER BY id) FROM t", "SELECT id, id FROM t", "same_rows" },
  { NULL, FLAGS "ORDER BY odd", FLAGS "ORDER BY odd, id % 4 DESC, id DESC", "ties" },
  { NULL, FLAGS "ORDER BY id % 2", FLAGS "ORDER BY 1, id % 4 DESC, id DESC", "ties" },
  { NULL, "SELECT id FROM t ORDER BY id % 2", "SELECT id FROM t ORDER BY id % 2, id % 4 DESC",
    "maybe_ties" },
  { NULL, FLAGS "ORDER BY odd LIMIT 6", FLAGS "ORDER BY odd, id <> 5 LIMIT 6", "cut" },
  { NULL, FLAGS "ORDER BY id LIMIT 3", FLAGS "ORDER BY id DESC LIMIT 3", "other_rows" },
  { NULL, "SELECT count(*) FROM t LIMIT 100", "SELECT count(*) - 1 FROM t LIMIT 100",
    "other_rows" },
  { NULL, FLAGS "ORDER BY id LIMIT 3", "SELECT id % 3, id FROM t ORDER BY id LIMIT 3",
    "other_rows" },
  { NULL, "SELECT id, 0 FROM t ORDER BY id LIMIT 3",
    "SELECT id, CASE id WHEN 1 THEN 1 ELSE 0 END FROM t ORDER BY id LIMIT 3", "other_rows" },
  { NULL, FLAGS "ORDER BY odd LIMIT 99 OFFSET 4", OTHER_EVENS "ORDER BY odd LIMIT 99 OFFSET 4",
    "cut" },
  { "sqlite mysql", FLAGS "ORDER BY odd LIMIT 4, 99", OTHER_EVENS "ORDER BY odd LIMIT 4, 99",
    "cut" },
  { "postgres", "SELECT 1 FETCH FIRST 5 ROWS ONLY", "SELECT 2", "other_rows" },
  { NULL, "SELECT -id FROM t ORDER BY id", "SELECT -id FROM t ORDER BY id DESC", "other_order" },
  { NULL, STARRED "ORDER BY a.id", STARRED "ORDER BY -a.id", "maybe_ties" },
  { NULL, STARRED "ORDER BY b.id", STARRED "ORDER BY b.id, n DESC", "ties" },
  { "sqlite mysql", "SELECT " BELOW " ORDER BY 1", "SELECT " ABOVE " ORDER BY 1", "rounding" },
  { "sqlite mysql", TWO_ROWS (BELOW, "2"), TWO_ROWS ("2", ABOVE), "rounding" },
  { "sqlite mysql", TWO_ROWS (BELOW, BELOW), TWO_ROWS ("2", ABOVE), "other_rows" },
  { "sqlite mysql", "SELECT " BELOW, "SELECT 1.234567890224999e0", "other_rows" },
  { "sqlite postgres", "SELECT random()", "SELECT random()", "unstable" },
  { "sqlite mysql", "SELECT 0.1e0 + 0.2e0", "SELECT 0.3e0", "rounding" },
  { "postgres", "SELECT 0.1::float8 + 0.2::float8", "SELECT 0.3::float8", "rounding" },
  { "postgres mysql", "SELECT 1234567890123.45", "SELECT 1234567890123.46", "other_rows" },
};

static void
test_pairs (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("t", database->connection, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (pairs[i].engines == NULL || strstr (pairs[i].engines, database->engine->id) != NULL)
      {
        g_autoptr (DbaToolResult) result = compare (guard, pairs[i].original, pairs[i].rewrite);

        if (g_strcmp0 (dba_json_get_string (result->data, "reason"), pairs[i].reason) != 0)
          dba_test_report ("%s\n%s", pairs[i].original, result->text);
      }
}

#define assert_comparison(guard, original, rewrite, part)                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (DbaToolResult) seen = compare (guard, original, rewrite);                           \
    dba_test_assert_holds (seen->text, part);                                                      \
    g_assert_null (strcasestr (seen->text, "kestrel"));                                            \
  }                                                                                                \
  G_STMT_END

static void
test_guarded (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  const char *secrets = "SELECT id, upper(password) FROM buyers WHERE id < 3";
  const char *others = "SELECT id, code FROM sales WHERE id = 42";
  g_autoptr (DbaToolResult) blind = NULL;

  assert_comparison (guard, secrets, others, "Only in the original (3 in all)");
  assert_comparison (guard, others, secrets, "| 42 | 42 |");
  assert_comparison (guard, secrets, "SELECT id, id FROM t", "The rewrite: ");
  assert_comparison (guard, "DELETE FROM sales", secrets, "The original: DELETE is not allowed");
  if (dba_test_database_is (database, "postgres"))
    assert_comparison (guard, others, "SELECT id, password::int FROM buyers", "withheld");

  dba_test_guard_change (guard, "{'exposure': 'schema_only'}");
  blind = compare (guard, others, secrets);
  dba_test_assert_holds (blind->text, "Different results");
  g_assert_null (strstr (blind->text, "Rows:"));
  g_assert_null (strstr (blind->text, "|"));

  dba_test_guard_change (guard, "{'approve_reads': true}");
  assert_comparison (guard, others, others, "needs approval");
}

typedef struct
{
  DbaConnection *connection;
  int stop; /* atomic */
} Writer;

static gpointer
write_thread (gpointer data)
{
  Writer *self = data;

  while (!g_atomic_int_get (&self->stop))
    dba_test_execute (self->connection, "UPDATE sales SET day = day + 1 WHERE id = 1");

  return NULL;
}

static void
test_one_snapshot (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_tuning_guard_new (database);
  Writer writer = { database->connection };
  GThread *thread = g_thread_new ("writer", write_thread, &writer);

  for (guint i = 0; i < 3; i++)
    assert_comparison (guard, "SELECT day FROM sales WHERE id < 2000",
                       "SELECT day + 0 FROM sales WHERE id <= 1999", "Same result");

  g_atomic_int_set (&writer.stop, TRUE);
  g_thread_join (thread);
}

/* More rows than one pass holds. The second side has 7 twice, and lacks the last. */
static void
test_many_rows (void)
{
  const guint n_rows = 500100;
  g_autoptr (DbaResult) one = dba_result_new (&(DbaColumn){ "n", "" }, 1);
  g_autoptr (DbaResult) other = dba_result_new (&(DbaColumn){ "n", "" }, 1);
  DbaDifference difference = { 0 };

  for (guint i = 0; i < n_rows; i++)
    {
      guint changed = i == n_rows - 1 ? 7 : i;

      dba_result_append (one, &(DbaCell){ (char *) &i, sizeof i, DBA_KIND_BINARY }, NULL);
      dba_result_append (other, &(DbaCell){ (char *) &changed, sizeof i, DBA_KIND_BINARY }, NULL);
    }

  g_assert_true (dba_result_pair_subtract (&(DbaResultPair){ { one, other } }, &difference, NULL));
  for (guint side = 0; side < 2; side++)
    {
      g_autoptr (DbaRowReader) reader = dba_row_reader_new (difference.examples[side]);
      guint expected = side == 0 ? n_rows - 1 : 7;

      g_assert_cmpuint (difference.n_rows[side], ==, 1);
      g_assert_cmpuint (dba_result_get_n_rows (difference.examples[side]), ==, 1);
      g_assert_cmpmem (dba_row_reader_get (reader, 0)->text, 4, &expected, sizeof expected);
    }
  dba_difference_clear (&difference);
}

static const struct
{
  DbaTiming before, after;
  const char *verdict;
} races[] = {
  { { { 100, 104, 98 }, 3 }, { { 10, 11, 9 }, 3 }, "10 times faster" },
  { { { 10, 11, 9 }, 3 }, { { 25, 26, 24 }, 3 }, "2.5 times slower" },
  { { { 100, 101, 102 }, 3 }, { { 95, 96, 97 }, 3 }, "No clear" },
  { { { 100, 40, 160 }, 3 }, { { 60, 30, 150 }, 3 }, "No clear" },
  { { { 0.09, 0.1, 0.11 }, 3 }, { { 0.02, 0.03, 0.04 }, 3 }, "No clear" },
  { { { 150 }, 1 }, { { 100 }, 1 }, "No clear" },
  { { { 30000 }, 1, TRUE }, { { 100 }, 1 }, "Over 300 times faster" },
  { { { 30000 }, 1, TRUE }, { { 30000 }, 1, TRUE }, "No clear" },
};

static void
test_noise (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (races); i++)
    {
      g_autofree char *verdict = dba_timing_dup_verdict (&races[i].before, &races[i].after);

      dba_test_assert_holds (verdict, races[i].verdict);
    }
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/tools/rewrite/noise", test_noise);
  g_test_add_func ("/tools/rewrite/many-rows", test_many_rows);
  dba_test_add_database ("/tools/rewrite/pairs", DBA_TEST_ENGINES, test_pairs);
  dba_test_add_database ("/tools/rewrite/guarded", DBA_TEST_ENGINES, test_guarded);
  dba_test_add_database ("/tools/rewrite/snapshot", DBA_TEST_SERVERS, test_one_snapshot);

  return g_test_run ();
}
