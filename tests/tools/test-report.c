#include "base/dba-json.h"
#include "knowledge/dba-report.h"
#include "support/test-tools.h"

#define SALES                                                                                      \
  "{`title`: `Sales`, `sections`: ["                                                               \
  "{`prose`: `We have {n} orders.`},"                                                              \
  "{`heading`: `Orders`, `sql`: `SELECT count(*) AS n FROM orders`},"                              \
  "{`heading`: `People`, `prose`: `Write to {Email}, then {name:2}; not to {name:99}.`,"           \
  " `sql`: `SELECT name, email, id FROM customers ORDER BY id`, `chart`: `bar`, `x`: `name`,"      \
  " `y`: `id`}]}"

static void
test_runs (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) result = dba_test_call (guard, "report", SALES);
  g_autofree char *events = dba_test_guard_take_events (guard);
  JsonObject *tab = dba_json_get_object (result->data, "tab");
  g_autofree char *state = dba_json_object_to_string (tab);
  const char *markdown = dba_json_get_string (result->data, "markdown");
  g_autoptr (DbaReport) kept = dba_report_dup_kept (guard, dba_json_get_string (tab, "key"));

  g_assert_cmpstr (events, ==, "read read");
  dba_test_assert_holds (result->text, "| n |\n| 10 |");
  dba_test_assert_holds (result->text, "| Mira Okafor | [masked:");
  dba_test_assert_holds (result->text, "first 3 of 6 rows");
  dba_test_assert_lacks (result->text, "example.com");
  dba_test_assert_lacks (state, "Mira");

  dba_test_assert_holds (markdown, "We have 10 orders.");
  dba_test_assert_holds (markdown, "Write to mira.okafor@example.com, then Tom O'Dell; not to —.");
  dba_test_assert_holds (markdown, "| Walk-in | NULL | 6 |");
  g_assert_cmpuint (((DbaReportSection *) kept->sections->pdata[2])->chart->points->len, ==, 6);
}

/* What is stored with the conversation is enough to run it again, on the data as it is then. */
static void
test_resumes (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) result = dba_test_call (guard, "report", SALES);
  g_autoptr (JsonObject) stored = dba_tool_result_to_json (result);
  g_autoptr (DbaToolResult) resumed = dba_tool_result_from_json (stored);
  g_autoptr (DbaReport) report = dba_report_new (dba_json_get_object (resumed->data, "tab"));
  g_autofree char *markdown = NULL;

  dba_test_execute (database->connection, "DELETE FROM orders WHERE id > 7");
  dba_test_guard_change (guard, "{'scope': ['orders']}");
  for (guint i = 0; i < report->sections->len; i++)
    g_assert_cmpint (dba_report_run_section (report, i, guard, &(DbaGuardRequest){ 0 }, NULL), ==,
                     i < 2);

  markdown = dba_report_to_markdown (report, NULL);
  dba_test_assert_holds (markdown, "We have 7 orders.");
  dba_test_assert_holds (markdown, "Write to —, then —");
  dba_test_assert_holds (markdown, "> **The query failed:** “customers” is not among");
  dba_test_assert_holds (dba_json_get_string (resumed->data, "markdown"), "We have 10 orders.");
}

#define COUNT "`sql`: `SELECT count(*) AS n FROM orders WHERE total > 1500 LIMIT 10`"

static const struct
{
  const char *sections, *code, *said;
} cases[] = {
  { "[{`prose`: `1. The top 10 of Q4 2024, above 1,500: {n}`, " COUNT "}]", NULL, "| 0 |" },
  { "`[{\\`sql\\`: \\`SELECT 1 AS one\\`, \\`colour\\`: 1}]`", NULL, "ignored: colour" },
  { "[{`sql`: `SELECT id FROM orders WHERE id < 0`, `chart`: `bar`}]", NULL, "(0 rows)" },
  { "[{`prose`: `Sales were 232.60.`, " COUNT "}]", "usage", "figure 232.60 is typed in" },
  { "[{`prose`: `Up 15% on {n}`, " COUNT "}]", "usage", "figure 15 " },
  { "[{`prose`: `We took $2024.50`, " COUNT "}]", "usage", "figure 2024.50 " },
  { "[{`heading`: `Up 40k`, " COUNT "}]", "usage", "figure 40 " },
  { "[{`prose`: `{profit}`, " COUNT "}]", "usage", "{profit}" },
  { "[{" COUNT "}, {`sql`: `SELECT nmae FROM customers`}]", "query", "Section 2: " },
  { "[{`sql`: `SELECT nmae FROM customers`}]", "query", "customers.name" },
  { "[{`sql`: `SELECT * FROM payroll`}]", "refused", "in scope" },
  { "[{`sql`: `DELETE FROM orders`}]", "refused", "DELETE" },
  { "[{`sql`: `SELECT status, total FROM orders`, `y`: [`profit`]}]", "usage", "not one of" },
  { "[{" COUNT ", `chart`: `radar`}]", "usage", "\"sections.chart\" must be one of bar" },
  { "[{" COUNT "}, {`chart`: `bar`}]", "usage", "a chart needs" },
  { "[{`prose`: `Words alone`}]", "usage", "at least one" },
  { "[]", "usage", "at least one" },
  { "[`SELECT 1`]", "usage", "an array of objects" },
  { "null", "usage", "is missing" },
};

static void
test_cases (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);

  dba_test_guard_change (guard, "{'allow_writes': true}");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf ("{`title`: `T`, `sections`: %s}", cases[i].sections);
      g_autoptr (DbaToolResult) result = dba_test_call (guard, "report", json);

      if (g_strcmp0 (result->error_code, cases[i].code) != 0
          || strstr (result->text, cases[i].said) == NULL)
        dba_test_report ("%s: %s: %s", cases[i].sections, result->error_code, result->text);
    }

  dba_test_assert_rows (database->connection, "SELECT count(*) FROM orders", "10");
}

static void
test_policy (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_test_guard_new (database);
  g_autoptr (DbaToolResult) blind = NULL;
  g_autoptr (DbaToolResult) unapproved = NULL;

  dba_guard_set_policy (guard, &(DbaPolicy){ .exposure = DBA_EXPOSURE_SCHEMA_ONLY });
  blind = dba_test_call (guard, "report", SALES);
  dba_test_assert_holds (dba_json_get_string (blind->data, "markdown"), "Mira");
  dba_test_assert_lacks (blind->text, "Mira");
  dba_test_assert_lacks (blind->text, "10");

  dba_test_guard_change (guard, "{'approve_reads': true}");
  unapproved = dba_test_call (guard, "report", SALES);
  g_assert_cmpstr (unapproved->error_code, ==, "refused");
}

static void
test_declaration (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("t", database->connection, NULL, NULL);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (JsonObject) request = json_object_new ();
  g_autofree char *text = NULL;

  g_ptr_array_add (guards, guard);
  json_object_set_array_member (request, "tools",
                                dba_tools_declare (&(DbaToolContext){ guards }, FALSE));
  text = dba_json_object_to_string (request);
  dba_test_assert_holds (text, "\"sections\":{\"type\":\"array\",\"items\":{\"type\":\"object\","
                               "\"properties\":{\"heading\":{\"type\":\"string\"},");
  dba_test_assert_holds (text, "}}},\"required\":[\"title\",\"sections\"]}");
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/report/runs", DBA_TEST_ENGINES, test_runs);
  dba_test_add_database ("/report/resumes", "sqlite", test_resumes);
  dba_test_add_database ("/report/cases", "sqlite", test_cases);
  dba_test_add_database ("/report/policy", "sqlite", test_policy);
  dba_test_add_database ("/report/declaration", "sqlite", test_declaration);

  return g_test_run ();
}
