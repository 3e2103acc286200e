/* What a model is told of its lessons, and what it never is. */

#include "knowledge/dba-recall.h"

#include "knowledge/dba-schema-text.h"
#include "support/test-guard.h"

#define BUDGET 4000

static DbaStore *
get_store_cb (GObject *owner, gboolean create, GError **error)
{
  return g_object_get_data (owner, "store");
}

static DbaGuard *
new_guard (DbaTestDatabase *database)
{
  g_autofree char *path = dba_test_build_scratch_path ("store.db");
  g_autoptr (GObject) owner = g_object_new (G_TYPE_OBJECT, NULL);
  DbaGuard *guard = dba_test_guard_new (database);

  g_object_set_data_full (owner, "store", dba_store_open (path, NULL),
                          (GDestroyNotify) dba_store_free);
  dba_lessons_attach (guard, "shop", get_store_cb, owner);
  return guard;
}

/* Takes @lesson. */
static void
teach (DbaGuard *guard, DbaLesson *lesson)
{
  g_assert_true (dba_lessons_save (guard, lesson, NULL));
  dba_lesson_unref (lesson);
}

static char *
recall (DbaGuard *guard, const char *question)
{
  char *text = dba_recall (guard, question, FALSE, BUDGET, NULL, NULL);

  g_assert_nonnull (text);
  return text;
}

static void
test_without_a_store (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaLesson) term = dba_lesson_new_term ("a", "b");
  g_autofree char *text = recall (guard, "How many orders?");
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (text, ==, "");
  g_assert_false (dba_lessons_save (guard, term, &error));
  g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
}

static void
test_example_is_toggled (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autoptr (DbaLesson) example = dba_lesson_new_example ("how  many\nORDERS?", "");
  g_autoptr (DbaLessons) saved = NULL;
  g_autoptr (DbaLessons) again = NULL;
  g_autoptr (DbaLessons) after = NULL;

  teach (guard, dba_lesson_new_example ("How many orders?", "SELECT 1"));
  teach (guard, dba_lesson_new_example ("How many Orders? ", "SELECT 2\n"));
  saved = dba_lessons_load (guard, NULL);
  again = dba_lessons_load (guard, NULL);
  g_assert_true (saved == again);
  g_assert_true (dba_lessons_has_example (saved, "How many orders?", "SELECT 2"));
  g_assert_false (dba_lessons_has_example (saved, "How many orders?", "SELECT 1"));

  g_assert_false (dba_lessons_save (guard, example, NULL));
  g_assert_true (dba_lessons_remove (guard, example, NULL));
  after = dba_lessons_load (guard, NULL);
  g_assert_cmpuint (after->of_kind[DBA_LESSON_EXAMPLE]->len, ==, 0);
}

static void
test_terms (DbaTestDatabase *database)
{
  static const char *const glossary[][2] = {
    { "Active customer", "<active> Has revenue this year" },
    { "Revenue, GMV (gross value)", "<revenue>" },
    { "Count", "<count>" },
    { "IT", "<it>" },
    { "Café", "<cafe>" },
    { "売上", "<uriage>" },
    { "Cost", "<cost> The sum of payroll.salary" },
    { "???", "<marks>" },
  };
  static const char *const cases[][2] = {
    { "How many ACTIVE customers?", "<active><revenue>" },
    { "Which customers are active?", "" },
    { "gmv by month", "<revenue>" },
    { "The gross values", "<revenue>" },
    { "List each account???", "" },
    { "Is it late?", "" },
    { "Orders of IT", "<it>" },
    { "cafes", "<cafe>" },
    { "今月の売上は?", "<uriage>" },
    { "What is our cost?", "" },
  };
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autoptr (GRegex) rest = g_regex_new ("(^|(?<=>))[^<]*", 0, 0, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (glossary); i++)
    teach (guard, dba_lesson_new_term (glossary[i][0], glossary[i][1]));

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = recall (guard, cases[i][0]);
      g_autofree char *tags = g_regex_replace_literal (rest, text, -1, 0, "", 0, NULL);

      if (!g_str_equal (*cases[i][1] != '\0' ? tags : text, cases[i][1]))
        dba_test_report ("%s: %s", cases[i][0], text);
    }
}

static void
test_similar_examples (DbaTestDatabase *database)
{
  static const char *const questions[] = {
    "Total of shipped orders by month", "Total of orders by city",  "Total of orders by status",
    "Total of orders by year",          "Where do customers live?",
  };
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autofree char *similar = NULL;
  g_autofree char *unlike = NULL;
  g_autofree char *tested = NULL;
  g_auto (GStrv) parts = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *sql = g_strdup_printf ("SELECT %zu FROM orders", i);

      teach (guard, dba_lesson_new_example (questions[i], sql));
    }

  similar = recall (guard, "What is the order total in each city?");
  parts = g_strsplit (similar, "Question: ", -1);
  g_assert_cmpuint (g_strv_length (parts), ==, 1 + 3);
  g_assert_cmpstr (parts[1], ==, "Total of orders by city\nSQL: SELECT 1 FROM orders\n");
  unlike = recall (guard, "Which products are out of stock?");
  g_assert_cmpstr (unlike, ==, "");

  for (gsize budget = 0; budget < 400; budget += 50)
    {
      g_autofree char *text = dba_recall (guard, "Total of orders", FALSE, budget, NULL, NULL);

      g_assert_cmpuint (strlen (text), <=, budget);
      g_assert_true (budget < 200 || g_str_has_suffix (text, "FROM orders\n"));
    }

  dba_recall_withhold ("total of orders by city",
                       (const char *[]){ "select 2 from orders;", NULL });
  tested = recall (guard, "Total of orders by city");
  dba_recall_withhold (NULL, NULL);
  g_assert_null (strstr (tested, "SELECT 1") ?: strstr (tested, "SELECT 2"));
  dba_test_assert_holds (tested, "SELECT 3");
}

static void
test_hidden_examples (DbaTestDatabase *database)
{
  static const struct
  {
    const char *exposure, *question, *sql;
    gboolean shown;
  } cases[] = {
    { "masked-rows", "Orders", "SELECT * FROM orders WHERE status = 'shipped'", TRUE },
    { "masked-rows", "Pay", "SELECT sum(salary) FROM payroll", FALSE },
    { "all-rows", "Pay", "SELECT 1 FROM orders WHERE id IN (SELECT id FROM payroll)", FALSE },
    { "masked-rows", "Tidy", "DELETE FROM orders", FALSE },
    { "masked-rows", "Gone", "SELECT * FROM dropped", FALSE },
    { "masked-rows", "Mail", "SELECT name, email FROM customers LIMIT 10", TRUE },
    { "masked-rows", "Mail", "SELECT id FROM customers WHERE email LIKE 'mira%'", FALSE },
    { "masked-rows", "Mail", "SELECT e FROM (SELECT email AS e FROM customers) c WHERE e > 'mi'",
      FALSE },
    { "masked-rows", "Mail", "SELECT email FROM customers -- the first is mira", FALSE },
    { "masked-rows", "City", "SELECT name FROM customers WHERE city = 'Lisbon'", TRUE },
    { "masked-rows", "Orders of mira.okafor@example.com", "SELECT id FROM orders", FALSE },
    { "all-rows", "Mail", "SELECT id FROM customers WHERE email = 'mira@example.com'", TRUE },
    { "schema-only", "Orders", "SELECT id FROM orders WHERE status = 'shipped'", FALSE },
    { "schema-only", "Orders", "SELECT status, count(*) FROM orders GROUP BY 1", TRUE },
  };
  g_autoptr (DbaGuard) guard = new_guard (database);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (DbaLesson) example = dba_lesson_new_example (cases[i].question, cases[i].sql);
      g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
      g_autofree char *text = NULL;

      policy->exposure = *cases[i].exposure == 'm'   ? DBA_EXPOSURE_MASKED_ROWS
                         : *cases[i].exposure == 'a' ? DBA_EXPOSURE_ALL_ROWS
                                                     : DBA_EXPOSURE_SCHEMA_ONLY;
      dba_guard_set_policy (guard, policy);
      g_assert_true (dba_lessons_save (guard, example, NULL));
      text = recall (guard, cases[i].question);
      if (cases[i].shown ? strstr (text, cases[i].sql) == NULL : *text != '\0')
        dba_test_report ("%s, %s: “%s”", cases[i].exposure, cases[i].sql, text);
      g_assert_true (dba_lessons_remove (guard, example, NULL));
    }

  g_assert_false (g_file_test (dba_guard_get_audit_path (guard), G_FILE_TEST_EXISTS));
}

static char *
describe_schema (DbaGuard *guard)
{
  g_autoptr (DbaLessons) lessons = dba_lessons_load_visible (guard, NULL, NULL);
  g_autoptr (DbaCatalog) whole =
      dba_connection_load_catalog (dba_guard_get_connection (guard), FALSE, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < whole->tables->len; i++)
    dba_schema_text_append_noted_table (text, whole, whole->tables->pdata[i], lessons);

  return g_string_free (text, FALSE);
}

static void
test_notes (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = new_guard (database);
  g_autofree char *scoped = NULL;
  g_autofree char *whole = NULL;

  teach (guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "orders", NULL, "One row a sale"));
  teach (guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "orders", "total", "In cents */ net"));
  teach (guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "orders", "id", "SECRET: see Payroll"));
  teach (guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "payroll", "salary", "SECRET yearly"));

  scoped = describe_schema (guard);
  dba_test_assert_holds (scoped, "/* Note: One row a sale */\n");
  dba_test_assert_holds (scoped, "/* Note: In cents * / net */,");
  g_assert_null (strstr (scoped, "SECRET"));

  dba_test_guard_change (guard, "{'scope': []}");
  whole = describe_schema (guard);
  dba_test_assert_holds (whole, "SECRET yearly");
  dba_test_assert_holds (whole, "SECRET: see Payroll");
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  dba_test_add_database ("/recall/without-a-store", "sqlite", test_without_a_store);
  dba_test_add_database ("/recall/example-is-toggled", "sqlite", test_example_is_toggled);
  dba_test_add_database ("/recall/terms", "sqlite", test_terms);
  dba_test_add_database ("/recall/similar-examples", "sqlite", test_similar_examples);
  dba_test_add_database ("/recall/hidden-examples", DBA_TEST_ENGINES, test_hidden_examples);
  dba_test_add_database ("/recall/notes", DBA_TEST_ENGINES, test_notes);

  return g_test_run ();
}
