/* Saved and pasted plans: the forms that open, and the errors of those that do not. */

#include "support/test-database.h"

#include "app/dba-plan-file.h"
#include "base/dba-json.h"

static char *
read_sample (const char *name)
{
  g_autofree char *below = g_strdup_printf ("fuzz/plan/%s.json", name);
  g_autofree char *path = dba_test_build_path (below);
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static char *
describe (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaPlan) plan = dba_plan_parse (text, &error);

  g_assert_no_error (error);
  return dba_plan_to_text (plan, 0);
}

static const struct Form
{
  const char *name, *before, *line_start, *line_end, *quote, *after;
} forms[] = {
  { "bom", "\xef\xbb\xbf", "", "\n", "\"", "" },
  { "crlf", "", "", "\r\n", "\"", "" },
  { "cr", "", "", "\r", "\"", "" },
  { "web-page", "", "\u00a0 \u00a0", "\n", "\"", "" },
  { "one-line", "", "", "", "\"", "" },
  { "psql", "     QUERY PLAN     \n--------------------\n", " ", "      +\n", "\"", "(1 row)\n\n" },
  { "psql-crlf", " QUERY PLAN\r\n-----\r\n", " ", " +\r\n", "\"", "(1 row)\r\nTime: 3.1 ms\r\n" },
  { "psql-expanded", "-[ RECORD 1 ]---\nQUERY PLAN", "           | ", "  +\n", "\"", "" },
  { "psql-boxed", "┌──┐\n│ QUERY PLAN │\n├──┤\n", "│ ", "  ↵│\n", "\"", "└──┘\n" },
  { "after-statement", "shop=# EXPLAIN (FORMAT JSON) SELECT '{\"a\": 1}', '{1}';\n", "", "\n", "\"",
    "" },
  { "log", "2025-01-31 14:05:09 UTC [71] LOG:  duration: 131 ms  plan:\n", "\t", "\n", "\"", "" },
  { "csv", "\"QUERY PLAN\"\n\"", "", "\n", "\"\"", "\"\n" },
  { "fenced", "```json\n", "", "\n", "\"", "```\n" },
};

static void
test_form (gconstpointer data)
{
  const struct Form *form = data;
  g_autofree char *clean = read_sample ("postgres");
  g_auto (GStrv) lines = g_strsplit (clean, "\n", -1);
  g_autoptr (GString) body = g_string_new (NULL);
  g_autofree char *text = NULL;
  g_autofree char *expected = describe (clean);
  g_autofree char *seen = NULL;

  for (guint i = 0; lines[i + 1] != NULL; i++)
    g_string_append_printf (body, "%s%s%s", form->line_start, lines[i], form->line_end);
  g_string_replace (body, "\"", form->quote, 0);
  text = g_strconcat (form->before, body->str, form->after, NULL);

  seen = describe (text);
  g_assert_cmpstr (seen, ==, expected);
  dba_test_assert_holds (seen,
                         "#3 Parallel Seq Scan on bestellungen_größe o (own 90.0 ms; rows 201;");
}

static const struct Mistake
{
  const char *name, *text, *message;
} mistakes[] = {
  { "empty", " \r\n", "empty" },
  { "text-format", "Seq Scan on t  (cost=0.00..35.50 rows=2550 width=4)", "text format" },
  { "yaml", "- Plan:\n    Node Type: \"Result\"", "FORMAT JSON" },
  { "other-json", "{\"name\": \"package\"}", "no query plan" },
  { "cut-short", "\n[{\"Plan\": {\"Node Type\": \"Sort\"",
    "cut short: the JSON that starts on line 2" },
  { "not-json", "\n\n{\"Plan\": {\"Node Type\" \"Sort\"}}", "Not valid JSON: <data>:3:" },
  { "plan-is-a-number", "{\"Plan\": 7}", "no “Node Type”" },
  { "child-is-text", "{\"Plan\": {\"Node Type\": \"Sort\", \"Plans\": [\"x\"]}}", "Step 1" },
  { "children-are-no-list", "{\"Plan\": {\"Node Type\": \"Sort\", \"Plans\": {}}}", "not a list" },
  { "two-plans", "{\"Plan\": {\"Node Type\": \"A\"}}\n{\"Plan\": {\"Node Type\": \"B\"}}",
    "second starts on line 2" },
  { "stored-cycle",
    "{\"findings\": [], \"nodes\": [{\"operation\": \"A\"}, {\"operation\": \"B\", \"parent\": "
    "1}]}",
    "no parent before it" },
  { "stored-empty", "{\"findings\": [], \"nodes\": []}", "no steps" },
};

static void
assert_refused (const char *text, const char *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *whole = NULL;

  g_assert_null (dba_plan_parse (text, &error));
  whole = dba_error_describe (error);
  dba_test_assert_holds (whole, message);
}

static void
test_mistake (gconstpointer data)
{
  assert_refused (((const struct Mistake *) data)->text, ((const struct Mistake *) data)->message);
}

static char *
build_plan (guint depth, guint n_leaves)
{
  GString *text = g_string_new ("{\"Plan\":");

  for (guint i = 1; i < depth; i++)
    g_string_append (text, "{\"Node Type\":\"Append\",\"Plans\":[");
  for (guint i = 0; i < n_leaves; i++)
    g_string_append (g_string_append (text, i > 0 ? "," : ""), "{\"Node Type\":\"Result\"}");
  for (guint i = 1; i < depth; i++)
    g_string_append (text, "]}");

  return g_string_free (g_string_append (text, "}"), FALSE);
}

static void
test_limits (void)
{
  g_autofree char *deepest = build_plan (DBA_PLAN_MAX_DEPTH, 1);
  g_autofree char *too_deep = build_plan (DBA_PLAN_MAX_DEPTH + 1, 1);
  g_autofree char *absurd = build_plan (100000, 1);
  g_autofree char *too_wide = build_plan (2, DBA_PLAN_MAX_NODES);
  g_autofree char *text = describe (deepest);

  dba_test_assert_holds (text, "#249 Result");
  assert_refused (too_deep, "more than 250 steps deep");
  assert_refused (absurd, "levels deep");
  assert_refused (too_wide, "steps");
}

static void
test_mysql (void)
{
  g_autofree char *sample = read_sample ("mysql");
  g_autofree char *text = describe (sample);

  dba_test_assert_holds (text, "#0 Select (cost 9100)\n  #1 Filesort (cost 6750)\n"
                               "    #2 Nested Loop (estimated rows 5000; cost 6750)\n"
                               "      #3 Table Scan on o (estimated rows 5000; cost 5000;");
  dba_test_assert_holds (text, "index condition: id = shop.o.customer_id");
  dba_test_assert_holds (text, "- #3: Reads the whole of “o”, about 50000 rows.");
}

/* It names two members alike, and does not escape a condition. */
static void
test_older_mariadb (void)
{
  g_autofree char *sample = read_sample ("mariadb");
  g_autofree char *text = describe (sample);

  dba_test_assert_holds (text, "#2 Table Scan on a (own 1.00 ms; rows 20;");
  dba_test_assert_holds (text, "filter: a.`name` <> 'O\\'Neil \"jr\"'");
  dba_test_assert_holds (text, "#3 Table Scan on b (own 10.0 ms; rows 30000;");
  dba_test_assert_holds (text, "- #3: Scans “b” 20 times over");
}

static void
assert_survives_saving (DbaPlan *plan)
{
  g_autoptr (JsonObject) object = dba_plan_to_json (plan);
  g_autofree char *stored = dba_json_object_to_string (object);
  g_autofree char *exported = dba_plan_export (plan);
  g_autoptr (DbaPlan) restored = dba_plan_parse (stored, NULL);
  g_autoptr (JsonObject) second = dba_plan_to_json (restored);
  g_autofree char *stored_again = dba_json_object_to_string (second);
  g_autofree char *expected = dba_plan_to_text (plan, 0);
  g_autofree char *reopened = describe (exported);

  g_assert_cmpstr (stored_again, ==, stored);
  g_assert_cmpstr (reopened, ==, expected);
}

static void
test_saving (void)
{
  const char *names[] = { "postgres", "mysql", "mariadb" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *sample = read_sample (names[i]);
      g_autoptr (DbaPlan) plan = dba_plan_parse (sample, NULL);

      assert_survives_saving (plan);
    }
}

static void
test_shared_plans (void)
{
  g_autofree char *folder = dba_test_build_data_path ("plans");
  g_autoptr (GDir) files = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  guint n_plans = 0, n_timed = 0;
  const char *name = NULL;

  if (folder == NULL)
    return;

  while ((name = g_dir_read_name (files)) != NULL)
    {
      g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
      g_autoptr (DbaPlan) plan = dba_plan_load (file, NULL, NULL);
      g_autofree char *text = NULL;
      double sum = 0;

      g_assert_true ((plan == NULL) == g_str_equal (name, "index.json"));
      if (plan == NULL)
        continue;

      for (guint i = 0; i < plan->nodes->len; i++)
        {
          g_assert_false (((DbaPlanNode *) plan->nodes->pdata[i])->self_ms < 0);
          sum += ((DbaPlanNode *) plan->nodes->pdata[i])->self_ms;
        }
      if (!isnan (sum))
        g_assert_cmpfloat_with_epsilon (sum / dba_plan_get_root (plan)->total_ms, 1, 0.05);
      n_timed += !isnan (sum);
      n_plans++;

      text = dba_plan_to_text (plan, 3000);
      g_assert_cmpuint (strlen (text), <=, 3000);
      if (g_str_equal (name, "very-large.json"))
        {
          dba_test_assert_holds (text, "own 70.4 ms");
          dba_test_assert_holds (text, "lighter steps of 72 are left out");
        }
    }

  g_assert_cmpuint (n_plans, ==, 16);
  g_assert_cmpuint (n_timed, ==, 15);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *path = g_strconcat ("/app/plan-files/form/", forms[i].name, NULL);

      g_test_add_data_func (path, &forms[i], test_form);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++)
    {
      g_autofree char *path = g_strconcat ("/app/plan-files/mistake/", mistakes[i].name, NULL);

      g_test_add_data_func (path, &mistakes[i], test_mistake);
    }
  g_test_add_func ("/app/plan-files/limits", test_limits);
  g_test_add_func ("/app/plan-files/mysql", test_mysql);
  g_test_add_func ("/app/plan-files/older-mariadb", test_older_mariadb);
  g_test_add_func ("/app/plan-files/saving", test_saving);
  g_test_add_func ("/app/plan-files/shared", test_shared_plans);

  return g_test_run ();
}
