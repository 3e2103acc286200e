/* The router: intents, roles, and the statement that a question quotes. */

#include "agent/dba-route.h"
#include "agent/dba-wording.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "support/test-support.h"

typedef struct
{
  const char *name;
  const char *question;
  const char *expected; /* the intent, and any guidance */
} Question;

static const Question questions[] = {
  { "rows/top", "Show me our ten biggest accounts", "show_data" },
  { "rows/all", "Get all open tickets with their owners", "show_data" },
  { "rows/list", "list suppliers in Peru, sorted by rating", "show_data" },
  { "rows/select", "Select the names from the staff", "show_data" },
  { "computed/count", "Count the refunds", "generate_query" },
  { "computed/where", "Find invoices where the tax is missing", "generate_query" },
  { "computed/calculate", "Calculate the margin of each product", "generate_query" },
  { "analytical/trends", "What are the weekly signup trends?", "analyze_data analysis" },
  { "analytical/compare", "Compare basket sizes across stores", "analyze_data analysis" },
  { "analytical/insights", "Give me insights", "analyze_data analysis" },
  { "schema/of-a-table", "Show me the stock table structure", "explore_schema schema" },
  { "schema/tables", "What tables are in the billing schema?", "explore_schema schema" },
  { "schema/list", "LIST TABLES", "explore_schema schema" },
  { "schema/columns", "Show me the columns of invoices", "explore_schema schema" },
  { "schema/keys", "Which foreign keys lead to staff?", "explore_schema schema" },
  { "schema/structure", "schema structure", "explore_schema schema" },
  { "metadata/document", "Document the stock table in markdown", "explain_metadata schema" },
  { "metadata/describe", "describe invoices", "explain_metadata schema" },
  { "metadata/indexes", "What indexes exist on the stock table?", "explain_metadata schema" },
  { "metadata/of", "metadata of invoices", "explain_metadata schema" },
  { "writing/query", "Write a query that finds repeated phones", "generate_query write-query" },
  { "writing/sql", "Generate SQL for a running balance", "generate_query write-query" },
  { "validation/valid", "Is this SQL valid? SELECT 1", "validate_query validation" },
  { "validation/syntax", "Check whether my query has syntax errors", "validate_query validation" },
  { "validation/inline", "Is SELECT * FROM staff valid?", "validate_query validation" },
  { "speed/why", "Why is this slow? SELECT count(*) FROM t", "optimize_query performance" },
  { "speed/slowest", "show me the slowest queries", "optimize_query performance" },
  { "speed/plan", "Show the execution plan of that join", "optimize_query performance" },
  { "speed/indexes", "What indexes should I add?", "optimize_query performance" },
  { "rewrite/optimize", "Optimise this query", "optimize_query performance" },
  { "rewrite/efficient", "A more efficient form of the subquery?", "optimize_query performance" },
  { "rewrite/time", "Reduce the run time of my report query", "optimize_query performance" },
  { "business/churn", "Analyze churn in the spring", "analyze_data analysis" },
  { "business/drivers", "What are the key drivers of our growth?", "analyze_data analysis" },
  { "business/anomalies", "Identify anomalies in the payments", "analyze_data analysis" },
  { "trouble/error", "I’m getting 'no such column', help", "validate_query troubleshooting" },
  { "trouble/empty", "Why does my query come back empty?", "validate_query troubleshooting" },
  { "examples/queries", "Give me example queries for stock", "create_examples examples" },
  { "examples/use", "How to use the stock table", "create_examples examples" },
  { "teaching/join", "What is a left outer join?", "create_examples teaching" },
  { "teaching/versus", "The difference between WHERE and HAVING", "create_examples teaching" },
  { "teaching/when", "When should I use a left join?", "create_examples teaching" },
  { "writing/statement", "Generate an UPDATE statement for it", "generate_query write-query" },
  { "validation/statement", "Check this statement", "validate_query validation" },
  { "report/generate", "Generate a report on returns", "generate_report report" },

  /* Words that only look like a phrase. */
  { "plain/account", "Accounts in summer", "generate_query" },
  { "plain/describe", "Describe the singers older than 30", "show_data" },
  { "plain/index", "What is the index of pollution by city", "generate_query" },
  { "plain/performance", "Show me the performance of each team", "show_data" },
  { "plain/slowest", "Which runner was the slowest?", "show_data" },
  { "plain/usage", "Show me water usage by month", "show_data" },
  { "plain/plan", "How many users have the family plan?", "generate_query" },
  { "plain/valid", "List the valid coupons", "show_data" },
  { "plain/reports", "Who reports to Mira?", "show_data" },
  { "plain/views", "Show the views per article", "show_data" },
  { "plain/bank-statements", "Check how many bank statements are late", "generate_query" },
  { "plain/support-queries", "Check the number of open support queries", "generate_query" },
  { "plain/income-statement", "Create an income statement for March", "generate_query" },
  { "plain/field", "Which field of study has the most students?", "show_data" },
  { "plain/related", "How is price related to rating?", "explore_schema" },
  { "plain/denied", "How many logins got permission denied?", "generate_query" },
  { "plain/when", "When do we use the most power?", "generate_query" },
  { "plain/words-in-sql", "Run this: SELECT slow, query, plan FROM trends", "generate_query" },
  { "plain/not-utf-8", "\xff\xfe", "generate_query" },
};

static void
test_intent (gconstpointer data)
{
  const Question *row = data;
  g_autoptr (DbaRoute) route = dba_route_new (row->question, NULL, NULL);
  g_autofree char *found = g_strjoin (" ", route->intent->id, route->guidance, NULL);

  g_assert_cmpstr (found, ==, row->expected);
  g_assert_true (dba_route_may_execute (route));
  g_assert_cmpuint (dba_route_get_data_limit (route, 10000), >=, 10000);
  g_assert_true (dba_route_get_unfolded (route) & DBA_COMPONENT_DATA);
  g_assert_true (dba_route_get_given (route) & DBA_COMPONENT_SQL);
}

static const Question statements[] = {
  { "bare", "Valid? SELECT * FROM t WHERE a = 'x'", "SELECT * FROM t WHERE a = 'x'" },
  { "lower", "check this query: select a from t", "select a from t" },
  { "fenced", "Look:\n```sql\nselect 1\n```\nWhy?", "select 1" },
  { "fenced-crlf", "Look:\r\n```\r\nSELECT 1\r\n```\r\n", "SELECT 1" },
  { "code", "Is `select a from t` fine?", "select a from t" },
  { "quoted", "Validate “SELECT a FROM t” please", "SELECT a FROM t" },
  { "semicolon", "SELECT ';' FROM t; isn't it valid?", "SELECT ';' FROM t;" },
  { "two", "Check: SELECT 1; DROP TABLE t", "SELECT 1; DROP TABLE t" },
  { "asked-after", "Is SELECT a FROM t valid?", "SELECT a FROM t" },
  { "next-line", "SELECT a\nFROM t\nIs this right?", "SELECT a\nFROM t" },
  { "blank-line", "Check:\nSELECT a\n\nFROM t", "SELECT a\n\nFROM t" },
  { "parameter", "Validate SELECT a FROM t WHERE b = ?", "SELECT a FROM t WHERE b = ?" },
  { "mistyped", "Is this valid? SELEC * FORM t", "SELEC * FORM t" },
  { "mistyped-from", "Validate: SELECT * FORM t", "SELECT * FORM t" },
  { "english", "Select the customers with orders", NULL },
  { "english-capitals", "SHOW CUSTOMERS WITH ORDERS", NULL },
  { "mongodb", "Is db.people.find({a: 1}) valid?", "db.people.find({a: 1})" },
  { "mongodb-code", "Why is `db.people.find()` slow?", "db.people.find()" },
  { "mongodb-fenced", "Look:\n```js\ndb.t.aggregate([])\n```", "db.t.aggregate([])" },
  { "search", "Is this valid: {\"index\": \"t\"}?", "{\"index\": \"t\"}" },
  { "flux", "Validate from(bucket: \"b\")\n  |> last()", "from(bucket: \"b\")\n  |> last()" },
  { "other-json", "```json\n{\"index\": 3}\n```", NULL },
  { "other-call", "What does `db.connect()` do?", NULL },
  { "other-code", "```python\nprint(1)\n```", NULL },
};

static void
test_statement (gconstpointer data)
{
  const Question *row = data;
  g_autoptr (DbaWording) wording = dba_wording_new (row->question);

  g_assert_cmpstr (wording->sql, ==, row->expected);
}

static void
assert_role (const char *question, const DbaChoice *choice, const char *expected)
{
  g_autoptr (DbaRoute) route = dba_route_new (question, choice, NULL);
  g_autofree char *reason = dba_route_dup_reason (route);
  g_autofree char *found =
      g_strjoin (" ", route->role->id, dba_route_get_source_name (route), reason, NULL);

  if (!g_str_has_prefix (found, expected))
    g_assert_cmpstr (found, ==, expected);
}

static void
test_precedence (void)
{
  DbaChoice choice = { dba_roles_find ("Business User", NULL) };

  assert_role ("Hello", NULL, "data_analyst default Nothing in the question");
  assert_role ("the slowest queries", NULL,
               "database_admin inferred Guessed from “slowest queries” in the question.");
  assert_role ("Show me rows", NULL, "business_user inferred Guessed from “show me” in");
  assert_role ("What's wrong with this?", NULL,
               "query_developer inferred Guessed from “what’s wrong with this” in");
  assert_role ("the slowest queries", &choice, "business_user explicit You chose");
}

static void
test_inferred_roles (void)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (const DbaQuestionIntent *intent = dba_intents_get_all (); intent->id != NULL; intent++)
    g_string_append_printf (found, "%s:%s ", intent->id, dba_roles_find (intent->role, NULL)->id);

  g_assert_cmpstr (found->str, ==,
                   "show_data:business_user generate_query:data_analyst "
                   "analyze_data:data_scientist explore_schema:developer "
                   "validate_query:query_developer optimize_query:database_admin "
                   "explain_metadata:developer create_examples:developer "
                   "generate_report:data_analyst ");
}

static void
test_components (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (dba_components_parse (" SQL, Execution-Plan ,,", NULL), ==,
                    DBA_COMPONENT_SQL | DBA_COMPONENT_PLAN);
  g_assert_cmpuint (dba_components_parse ("BUSINESS_FOCUS|docs", NULL), ==,
                    DBA_COMPONENT_DATA | DBA_COMPONENT_DOCUMENTATION);
  g_assert_cmpuint (dba_components_parse ("sql,dta", &error), ==, 0);
  g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
  g_assert_nonnull (strstr (dba_error_get_hint (error), "data_results"));
}

static void
test_stored (void)
{
  DbaChoice choice = { dba_roles_find ("developer", NULL),
                       dba_answer_formats_find ("explanation_only", NULL) };
  g_autoptr (DbaRoute) route = dba_route_new ("Why is the query slow?", &choice, NULL);
  g_autoptr (JsonObject) stored = dba_route_to_json (route);
  g_autoptr (DbaRoute) restored = dba_route_from_json (stored);
  g_autoptr (JsonObject) again = dba_route_to_json (restored);

  g_assert_true (json_object_equal (stored, again));
  g_assert_false (dba_route_may_execute (restored));
  g_assert_cmpuint (dba_route_get_given (restored), ==, 0);
  g_assert_null (dba_route_from_json (NULL));
}

static void
test_long_question (void)
{
  g_autoptr (GString) question = g_string_new ("Optimize SELECT 1");
  g_autoptr (DbaRoute) route = NULL;

  while (question->len < 1000000)
    g_string_append (question, ", \"check `a\n\n is this so ");
  route = dba_route_new (question->str, NULL, NULL);

  g_assert_cmpstr (route->intent->id, ==, "optimize_query");
}

static void
add_rows (const char *folder, const Question *rows, gsize n_rows, GTestDataFunc func)
{
  for (gsize i = 0; i < n_rows; i++)
    {
      g_autofree char *path = g_strconcat (folder, rows[i].name, NULL);

      g_test_add_data_func (path, &rows[i], func);
    }
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  g_test_set_nonfatal_assertions ();
  add_rows ("/route/intent/", questions, G_N_ELEMENTS (questions), test_intent);
  add_rows ("/route/statement/", statements, G_N_ELEMENTS (statements), test_statement);
  g_test_add_func ("/route/precedence", test_precedence);
  g_test_add_func ("/route/inferred-roles", test_inferred_roles);
  g_test_add_func ("/route/components", test_components);
  g_test_add_func ("/route/stored", test_stored);
  g_test_add_func ("/route/long-question", test_long_question);

  return g_test_run ();
}
